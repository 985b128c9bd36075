package io.podstall.cluster.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podstall.codec.Json;
import io.podstall.codec.JsonMap;
import io.podstall.codec.MalformedException;
import io.podstall.codec.Tree;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Blame;
import io.podstall.model.findings.Evidence;
import io.podstall.model.findings.Fading;
import io.podstall.model.findings.Impact;
import io.podstall.model.findings.Kind;
import io.podstall.model.findings.PastIncident;
import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.findings.Verdict;
import io.podstall.model.objects.Event;
import io.podstall.model.objects.Subject;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** The history as it is stored: JSON, gzipped. Fields may be added, but one that changes its meaning needs a new version. */
record HistoryCodec(List<RepairType> repairTypes) {
    static final int VERSION = 1;

    /** Half of what a Secret may hold. */
    static final int MAX_BYTES = 512 << 10;

    private static final int MAX_JSON_BYTES = 8 << 20;

    /** @param history as much as there was room for */
    record Encoded(History history, String base64, int size) {}

    Encoded encode(History whole) {
        for (History history = whole; ; history = history.smaller()) {
            byte[] json = Json.compact(write(history)).getBytes(UTF_8);
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            try (OutputStream gzip = new GZIPOutputStream(bytes)) {
                gzip.write(json);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (json.length < MAX_JSON_BYTES && bytes.size() <= MAX_BYTES) {
                return new Encoded(history, Base64.getEncoder().encodeToString(bytes.toByteArray()), bytes.size());
            }
        }
    }

    /** Throws {@link MalformedException} if it is damaged or of another version. */
    History decode(String base64) {
        Tree root;
        try (InputStream json =
                new GZIPInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(base64)))) {
            root = Json.parse(new String(json.readNBytes(MAX_JSON_BYTES), UTF_8));
        } catch (IOException e) {
            throw new MalformedException("it is not gzipped JSON");
        }
        if (root.number("version") != VERSION) {
            throw new MalformedException(
                    "it is of version " + root.number("version") + ", and this podstall reads " + VERSION);
        }
        Map<String, Verdict> verdicts = new TreeMap<>();
        root.list("verdicts")
                .forEach(tree -> verdict(tree).ifPresent(verdict -> verdicts.put(tree.text("key"), verdict)));
        return new History(
                root.list("incidents").stream().map(HistoryCodec::incident).toList(),
                root.list("attempts").stream()
                        .flatMap(tree -> attempt(tree).stream())
                        .toList(),
                verdicts,
                root.list("events").stream().map(HistoryCodec::event).toList(),
                root.list("alerts").stream().map(AlertForm::read).toList(),
                root.time("seenAt"));
    }

    private static Object write(History history) {
        List<Object> verdicts = Json.array(
                history.verdicts().entrySet(), entry -> write(entry.getValue()).with("key", entry.getKey()));
        return new JsonMap()
                .with("version", VERSION)
                .with("incidents", Json.array(history.incidents(), HistoryCodec::write))
                .with("attempts", Json.array(history.attempts(), HistoryCodec::write))
                .with("verdicts", verdicts)
                .with("events", history.events())
                .withIfAny("alerts", Json.array(history.alerts(), AlertForm::write))
                .withIfAny("seenAt", history.seenAt());
    }

    private static Object write(Attempt attempt) {
        return write(attempt.verdict())
                .with("number", attempt.number())
                .with("at", attempt.at())
                .with("subject", attempt.subject())
                .with("node", attempt.node());
    }

    private static Object write(PastIncident incident) {
        PastIncident.Latest latest = incident.latest();
        return new JsonMap()
                .with("id", incident.id())
                .with("type", incident.type())
                .with("cause", incident.cause())
                .with("family", incident.family())
                .with("blame", incident.blame())
                .with("rationale", incident.rationale())
                .with("impact", incident.impact())
                .with("since", incident.since())
                .with("endedAt", incident.endedAt())
                .with("subjects", incident.subjects())
                .with("namespaces", incident.namespaces())
                .with("nodes", incident.nodes())
                .with("example", incident.example())
                .with("evidence", Evidence.lines(incident.evidence()))
                .with("advice", incident.advice())
                .withIfAny("partOf", incident.partOf())
                .withIfAny("latestSubjects", latest.subjects())
                .withIfAny("quietSince", latest.quietSince())
                .withIfAny("fadingSince", latest.fading().since())
                .withIfAny("recovering", latest.fading().recovering())
                .withIfAny("rememberedUntil", latest.rememberedUntil());
    }

    private static JsonMap write(Verdict verdict) {
        return new JsonMap()
                .with("action", verdict.repairType())
                .with("outcome", verdict.outcome())
                .with("reason", verdict.reason())
                .with("detail", verdict.detail());
    }

    private static PastIncident incident(Tree tree) {
        return new PastIncident(
                tree.text("id"),
                Kind.named(tree.text("type"), Kind.OnePer.SUBJECT),
                tree.text("cause"),
                tree.text("family"),
                blame(tree.get("blame")),
                tree.text("rationale"),
                impact(tree.get("impact")),
                tree.time("since"),
                Times.isKnown(tree.time("endedAt")) ? tree.time("endedAt") : null,
                (int) tree.number("subjects"),
                texts(tree, "namespaces"),
                texts(tree, "nodes"),
                subject(tree.get("example")),
                tree.list("evidence").stream()
                        .map(line -> Evidence.ofLine(line.message()))
                        .toList(),
                tree.text("advice"),
                tree.text("partOf"),
                new PastIncident.Latest(
                        texts(tree, "latestSubjects"),
                        tree.time("quietSince"),
                        new Fading(tree.time("fadingSince"), tree.isTrue("recovering")),
                        tree.time("rememberedUntil")));
    }

    private Optional<Attempt> attempt(Tree tree) {
        String node = tree.text("node").isEmpty() ? null : tree.text("node");
        return verdict(tree)
                .map(verdict -> new Attempt(
                        tree.number("number"), tree.time("at"), subject(tree.get("subject")), node, verdict));
    }

    /** Empty for a repair or an outcome that a later podstall has added. */
    private Optional<Verdict> verdict(Tree tree) {
        Optional<RepairType> repairType = repairTypes.stream()
                .filter(known -> known.toString().equals(tree.text("action")))
                .findFirst();
        Optional<Verdict.Outcome> outcome = Text.named(Verdict.Outcome.class, tree.text("outcome"));
        if (repairType.isEmpty() || outcome.isEmpty()) {
            return Optional.empty();
        }
        RefusalReason reason =
                Text.named(RefusalReason.class, tree.text("reason")).orElse(null);
        return Optional.of(new Verdict(repairType.get(), outcome.get(), reason, tree.message("detail")));
    }

    private static Event event(Tree tree) {
        return new Event(
                tree.text("id"),
                subject(tree.get("about")),
                tree.text("container"),
                tree.text("reporter"),
                tree.text("reason"),
                tree.message("message"),
                tree.time("firstSeen"),
                tree.time("lastSeen"),
                (int) tree.number("count"));
    }

    static Blame blame(Tree tree) {
        return new Blame(
                Text.named(Blame.Kind.class, tree.text("kind")).orElse(Blame.Kind.WORKLOAD), tree.message("name"));
    }

    static Impact impact(Tree tree) {
        return Text.named(Impact.class, tree.text()).orElse(Impact.DEGRADED);
    }

    static Subject subject(Tree tree) {
        return new Subject(tree.text("kind"), tree.text("namespace"), tree.text("name"), tree.text("uid"));
    }

    private static List<String> texts(Tree tree, String field) {
        return tree.list(field).stream().map(Tree::text).toList();
    }
}
