package io.podstall.app.service;

import io.podstall.core.repair.Repair;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Verdict;
import io.podstall.output.publish.Meters;
import io.podstall.output.publish.Published;
import java.util.List;
import java.util.Map;

/** What a service does beside watching: it keeps a history, and makes repairs or says what it would make. */
interface Tasks extends AutoCloseable {
    void start(Meters meters);

    boolean leads();

    /** On the repairs that are proposed now. */
    Map<Repair.Case.Key, Verdict> verdicts();

    List<Attempt> attempts();

    Published.Past past();

    @Override
    void close();
}
