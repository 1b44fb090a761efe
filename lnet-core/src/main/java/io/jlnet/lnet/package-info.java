/**
 * The LNet level of the API: NIDs, nodes, PUT and GET, match entries and buffers. Applications implement only the
 * listeners; later releases may add methods to the other interfaces, and constants to the enums.
 */
package io.jlnet.lnet;
