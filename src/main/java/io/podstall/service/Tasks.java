package io.podstall.service;

import io.podstall.model.Attempt;
import io.podstall.model.Verdict;
import io.podstall.publish.Meters;
import io.podstall.publish.Published;
import io.podstall.remedy.Remedy;
import java.util.List;
import java.util.Map;

/** What a service does beside watching: it keeps a history, and makes repairs or says what it would make. */
interface Tasks extends AutoCloseable {
    void start(Meters meters);

    boolean leads();

    /** On the repairs that are proposed now. */
    Map<Remedy.Case.Key, Verdict> verdicts();

    List<Attempt> attempts();

    Published.Past past();

    @Override
    void close();
}
