package io.jlnet.o2ib.internal.verbs;

/**
 * What is near a device.
 *
 * @param numaNode its NUMA node, or -1 if it has none
 * @param vector a completion vector whose interrupt goes to a CPU of that node
 */
public record Locality(int numaNode, int vector) {
    public static final Locality NONE = new Locality(-1, 0);
}
