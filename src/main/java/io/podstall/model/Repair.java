package io.podstall.model;

/**
 * A type of repair, as its module declares it.
 *
 * @param name its name in the configuration, in JSON and in metrics
 * @param priority when several repairs wait, the lowest goes first
 */
public record Repair(String name, int priority, boolean isMadeByAgent) {
    public static Repair named(String name, int priority) {
        return new Repair(name, priority, false);
    }

    @Override
    public String toString() {
        return name;
    }
}
