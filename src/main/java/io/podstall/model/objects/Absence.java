package io.podstall.model.objects;

/** Why the objects of some kind are not known. */
public enum Absence {
    UNDEFINED("their CRD is not installed"),
    FORBIDDEN("no permission to list them"),
    NOT_IN_INPUT("the input has none"),
    ONE_NAMESPACE("only one namespace is read"),
    FAILING("listing them fails");

    private final String explanation;

    Absence(String explanation) {
        this.explanation = explanation;
    }

    @Override
    public String toString() {
        return explanation;
    }

    /** The server was asked for them, and would not answer. */
    public boolean isRefusal() {
        return this == FORBIDDEN || this == FAILING;
    }
}
