/** A node's metrics for Micrometer. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("requires-transitive-automatic")
module io.jlnet.micrometer {
    requires transitive io.jlnet.core;
    requires transitive micrometer.core;
    requires org.slf4j;

    exports io.jlnet.micrometer;
}
