package io.podstall.model;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;

/** A line of evidence, which keeps what the cluster said apart from what podstall concluded. */
@API(status = INTERNAL)
public record Statement(boolean inferred, String text) {
    private static final String SEEN = "Seen: ";
    private static final String INFERRED = "Inferred: ";

    /** From the form that findings show to programs. */
    public static Statement of(String line) {
        boolean inferred = line.startsWith(INFERRED);
        return new Statement(
                inferred, line.substring(inferred ? INFERRED.length() : line.startsWith(SEEN) ? SEEN.length() : 0));
    }

    public String line() {
        return (inferred ? INFERRED : SEEN) + text;
    }
}
