/**
 * A replicated block store on jlnet's public API. Each server of a chain keeps every block in a file. A write enters at
 * the head and flows to the tail, which answers the reads.
 */
package io.jlnet.example;
