/** The LNet level of the API: NIDs, nodes, PUT and GET, match entries and buffers. */
package io.jlnet.lnet;
