package io.podstall.model.findings;

/**
 * A type of repair, as its module declares it.
 *
 * @param name its name in the configuration, in JSON and in metrics
 * @param priority when several repairs wait, the lowest goes first
 */
public record RepairType(String name, int priority, boolean isMadeByAgent) {
    public static RepairType named(String name, int priority) {
        return new RepairType(name, priority, false);
    }

    @Override
    public String toString() {
        return name;
    }
}
