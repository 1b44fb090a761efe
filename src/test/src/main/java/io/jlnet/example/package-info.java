/** A block store on jlnet's public API: a server that keeps volumes in files, and a client that copies in and out. */
package io.jlnet.example;
