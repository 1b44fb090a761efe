package io.jlnet.internal.driver;

import java.util.Map;

/**
 * One row of {@code conn_list} or {@code peer_list}. Values are strings, numbers and booleans, in order.
 *
 * @param line the row as lctl prints it
 * @param fields the same facts, by name
 * @param details what {@code -v} adds
 */
public record Listing(String line, Map<String, Object> fields, Map<String, Object> details) {}
