package io.podstall.app.service;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;

/**
 * Keeps the heap near what is alive in it. On Java 25, unlike 17, the serial collector grows its old generation to the
 * maximum before it first collects it, so a service would drift up to most of its machine's memory.
 */
public final class HeapTrimmer {
    /** Empty under any other collector. */
    private final List<MemoryPoolMXBean> serialOld = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Tenured Gen"))
            .toList();

    public void collectIfOvergrown() {
        for (MemoryPoolMXBean pool : serialOld) {
            if (isOvergrown(pool.getUsage(), pool.getCollectionUsage())) {
                System.gc();
            }
        }
    }

    static boolean isOvergrown(MemoryUsage now, MemoryUsage afterLastCollection) {
        long alive = afterLastCollection.getUsed();
        return now.getUsed() > Math.max(now.getInit(), alive + alive / 2);
    }
}
