package io.podstall.model.findings;

import java.util.Map;

/**
 * The one setting that is wrong, where the evidence decides that.
 *
 * @param advice is about that setting alone, and names what was asked for beside what there is
 */
public record Subcause(String name, String advice) {
    /** Its key in a finding's details. */
    public static final String KEY = "subcause";

    /** As in "LivenessProbeFailed/WrongPort", or the cause alone if the details have no subcause. */
    public static String label(String cause, Map<String, String> details) {
        return details.containsKey(KEY) ? cause + "/" + details.get(KEY) : cause;
    }
}
