package io.podstall.output.publish;

import static java.util.stream.Collectors.groupingBy;

import io.podstall.codec.JsonMap;
import io.podstall.model.findings.Attempt;
import io.podstall.model.findings.Verdict;
import io.podstall.output.publish.Listing.Filter;
import io.podstall.output.report.JsonReport;
import io.vertx.core.http.HttpServerRequest;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request for the outcomes of repairs: all of them, newest first, or a digest for people. */
final class ActionList {
    private static final List<Filter<Attempt>> FILTERS = List.of(
            new Filter<>("action", attempt -> attempt.verdict().repairType()),
            new Filter<>("outcome", attempt -> attempt.verdict().outcome()),
            new Filter<>("reason", attempt -> attempt.verdict().reason()),
            new Filter<>("namespace", attempt -> attempt.subject().namespace()),
            new Filter<>("name", attempt -> attempt.subject().name()),
            new Filter<>("node", Attempt::node));

    /** @param standing the repair is still proposed, and this is its present verdict */
    private record Entry(Attempt attempt, boolean standing) {
        /** What was made, then what stands, then the rest. */
        String digestKey() {
            if (attempt.sort().done()) {
                return "0/" + newestFirst(attempt);
            }
            return (standing ? "1/" : "2/") + newestFirst(attempt);
        }

        Object json() {
            return JsonMap.of(JsonReport.of(attempt)).with("standing", standing);
        }
    }

    private final Listing<Attempt> listing;
    private final Search search;
    private final boolean digest;
    private final List<Attempt> attempts;
    private final Supplier<Map<Attempt.Case, Verdict>> verdicts;

    ActionList(HttpServerRequest request, Published published) {
        listing = new Listing<>(request, FILTERS, "exceptAction", "q", "digest");
        search = listing.search();
        digest = listing.flag("digest");
        attempts = published.attempts();
        verdicts = published.verdicts();
    }

    Map<String, @Nullable Object> page() {
        return digest
                ? listing.page(
                        "actions", digest().filter(entry -> isWanted(entry.attempt())), Entry::digestKey, Entry::json)
                : listing.page(
                        "actions", attempts.stream().filter(this::isWanted), ActionList::newestFirst, JsonReport::of);
    }

    private boolean isWanted(Attempt attempt) {
        return listing.admits(attempt)
                && search.matches(attempt)
                && !listing.names("exceptAction", attempt.verdict().repairType());
    }

    private static String newestFirst(Attempt attempt) {
        return Long.toString(Long.MAX_VALUE - attempt.number());
    }

    /** Every repair that was made, and one entry for each that was not. */
    private Stream<Entry> digest() {
        Map<Attempt.Case, Verdict> present = verdicts.get();
        Stream<Entry> made =
                attempts.stream().filter(attempt -> attempt.sort().done()).map(attempt -> new Entry(attempt, false));
        Stream<Entry> notMade = attempts.stream()
                .sorted(Comparator.comparingLong(Attempt::number).reversed())
                .collect(groupingBy(Attempt::about))
                .entrySet()
                .stream()
                .flatMap(one -> stateOf(one.getValue(), present.get(one.getKey())).stream());
        return Stream.concat(made, notMade);
    }

    /** Takes one case's attempts, newest first. Empty if its last word is a repair that was made. */
    private static Optional<Entry> stateOf(List<Attempt> all, @Nullable Verdict present) {
        List<Attempt> sinceMade =
                all.stream().takeWhile(attempt -> !attempt.sort().done()).toList();
        if (present == null || present.outcome().wasMade()) {
            return sinceMade.stream()
                    .filter(attempt -> !attempt.sort().notSynced())
                    .findFirst()
                    .map(last -> new Entry(last, false));
        }
        Optional<Attempt> firstAlike = sinceMade.stream()
                .filter(attempt -> attempt.verdict().outcome() == present.outcome()
                        && attempt.verdict().reason() == present.reason())
                .reduce((newer, older) -> older);
        return firstAlike
                .or(() -> sinceMade.stream().findFirst())
                .map(dated -> new Entry(
                        new Attempt(dated.number(), dated.at(), dated.subject(), dated.node(), present), true));
    }
}
