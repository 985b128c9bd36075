package io.podstall.model.findings;

import io.podstall.model.objects.Subject;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a command has looked up beyond the objects' status, with the caller's own rights. The service has none of it.
 *
 * @param notes what could not be looked up
 */
public record Leads(List<RunLog> logs, List<TemplateChange> changes, List<String> notes) {
    public static final Leads NONE = new Leads(List.of(), List.of(), List.of());

    /**
     * The telling lines of a run that failed.
     *
     * @param explains the finding that it bears on, if there is one
     */
    public record RunLog(
            Subject pod,
            String container,
            int exitCode,
            List<String> lines,
            @Nullable Subcause subcause,
            Finding.@Nullable Key explains) {}

    /**
     * How a workload's failing revision differs from the one before.
     *
     * @param differences the likeliest to matter first; empty if the template has not changed
     * @param rollback the command that undoes them, or empty
     */
    public record TemplateChange(Subject workload, String summary, List<String> differences, String rollback) {}

    /** With the subcause that its log shows. */
    public Finding narrow(Finding finding) {
        return logs.stream()
                .filter(log -> finding.key().equals(log.explains()))
                .flatMap(log -> Stream.ofNullable(log.subcause()))
                .findFirst()
                .map(finding::narrowedTo)
                .orElse(finding);
    }
}
