package io.podstall.model.findings;

import java.util.List;

/**
 * What a search for the holders of one directory's mounts found.
 *
 * @param omitted holders that were left out to bound the report's size
 * @param problem why there may be others, or empty if every process was examined
 */
public record HolderSearch(List<Holder> holders, int omitted, String problem) {
    public static HolderSearch failed(String problem) {
        return new HolderSearch(List.of(), 0, problem);
    }
}
