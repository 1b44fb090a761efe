/** Where an embedder starts: {@link io.jlnet.NodeBuilder}. */
package io.jlnet;
