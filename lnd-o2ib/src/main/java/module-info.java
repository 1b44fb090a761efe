/** The o2ib driver: LNet over RDMA queue pairs. It has no API of its own. */
@org.jspecify.annotations.NullMarked
module io.jlnet.o2ib {
    requires io.jlnet.core;
    requires org.slf4j;
}
