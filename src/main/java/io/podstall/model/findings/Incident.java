package io.podstall.model.findings;

import io.podstall.model.util.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Findings that share a culprit, and a cause or causes that alternate.
 *
 * @param id stays from its start to its end. The same fault has another when it comes back
 * @param rationale why the blame falls where it does
 * @param findings never empty, oldest first
 * @param family one name for all the causes that it can alternate between
 * @param quietSince when its fault last showed, if it is open only to be sure; otherwise unknown
 */
public record Incident(
        String id,
        Kind kind,
        String cause,
        Blame blame,
        String rationale,
        List<Finding> findings,
        List<Audience> audiences,
        String family,
        Instant since,
        Instant quietSince,
        Fading fading) {

    /** One that nobody has heard of yet. */
    public static Incident of(Kind kind, String cause, Blame blame, String rationale, List<Finding> findings) {
        Instant since = findings.get(0).since();
        String id = idOf(kind, cause, blame, since);
        return new Incident(
                id, kind, cause, blame, rationale, findings, List.of(), cause, since, Times.UNKNOWN, Fading.NONE);
    }

    /** Replicas that see the same fault begin give it the same id. */
    public static String idOf(Kind kind, String family, Blame blame, Instant since) {
        String origin = kind + "/" + family + "/" + blame.kind() + "/" + blame.name() + "/" + since.getEpochSecond();
        return DigestUtils.sha256Hex(origin).substring(0, 12);
    }

    public Incident with(List<Finding> other) {
        return new Incident(id, kind, cause, blame, rationale, other, audiences, family, since, quietSince, fading);
    }

    public Incident mapping(UnaryOperator<Finding> change) {
        return with(findings.stream().map(change).toList());
    }

    public Incident with(Fading other) {
        return new Incident(id, kind, cause, blame, rationale, findings, audiences, family, since, quietSince, other);
    }

    public Impact impact() {
        return audiences.stream()
                .map(Audience::impact)
                .max(Comparator.naturalOrder())
                .orElse(Impact.DEGRADED);
    }

    public Cause.Severity severity() {
        return impact() == Impact.MINOR ? Cause.Severity.INFO : kind.severityOf(cause);
    }

    /** How many pods or other subjects it is about. */
    public int subjects() {
        return Finding.countMembers(findings);
    }
}
