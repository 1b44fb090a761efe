/** Links, their peers, and the set of connections to each. */
package io.jlnet.socket.internal.link;
