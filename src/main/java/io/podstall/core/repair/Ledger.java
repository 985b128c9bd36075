package io.podstall.core.repair;

import static java.util.Objects.requireNonNullElse;

import io.podstall.model.findings.RefusalReason;
import io.podstall.model.findings.RepairType;
import io.podstall.model.objects.Pod;
import io.podstall.model.util.Text;
import io.podstall.model.util.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * What has been spent of the budgets, and how often paced repairs were made.
 *
 * @param claims the latest reservations. One that is made again, after a crash or by a second leader, is paid for once
 * @param notes what modules must know after a restart, by the UID of the object
 */
public record Ledger(List<Spend> spends, List<Claim> claims, Map<String, Mark> marks, Map<String, String> notes) {
    public static final Ledger EMPTY = new Ledger(List.of(), List.of(), Map.of(), Map.of());

    /** With names of the greatest length, this many stay within the 1 MiB of a ConfigMap. */
    static final int MAX_ROWS = 2500;

    private static final int MAX_CLAIMS = 100;
    private static final int MAX_NOTE_CHARACTERS = 64 << 10;

    /** A spend is dated by the start of its minute, so it counts for a minute more. */
    private static final Duration WINDOW = Duration.ofMinutes(61);

    /** @param node empty unless the action has a budget for each node */
    public record Spend(String action, String node, Instant minute, int count) {}

    /** @param shared it was reserved more than once, so one failed write does not show that none was made */
    public record Claim(String id, Instant minute, boolean shared) {}

    public record Mark(int count, Instant at, Instant expires) {}

    /** One repair's call on the ledger. */
    public record Request(
            RepairType repairType,
            String node,
            RepairSettings.Rule rule,
            String claim,
            @Nullable Pace pace) {
        private static final RepairSettings.Rule NO_BUDGET =
                new RepairSettings.Rule(Mode.ENFORCE, RepairSettings.UNLIMITED, RepairSettings.UNLIMITED);

        /** Empty if the repair has no need of the ledger, and so goes ahead even while that cannot be read. */
        public static Optional<Request> of(Repair repair, Plan.Act act, RepairSettings settings) {
            if (repair.effect() == Repair.Effect.REPAIR) {
                return Optional.of(of(repair.about(), act, settings));
            }
            return Optional.ofNullable(act.pace())
                    .map(pace -> new Request(repair.about().repairType(), "", NO_BUDGET, "", pace));
        }

        public static Request of(Repair.Case about, Plan.Act act, RepairSettings settings) {
            RepairSettings.Rule rule = settings.rule(about.repairType());
            String node = rule.perNodePerHour() == RepairSettings.UNLIMITED ? "" : requireNonNullElse(about.node(), "");
            // A paced repair may be made again for the same occasion, and then costs again.
            String claim = act.pace() != null
                    ? ""
                    : DigestUtils.sha256Hex(
                                    about.repairType() + "/" + about.subject().uid() + "/" + act.occasion())
                            .substring(0, 16);
            return new Request(about.repairType(), node, rule, claim, act.pace());
        }

        /** For a force deletion that is a step of another repair, whose mode it has. */
        public static Request toForce(Pod pod, RepairType budget, Mode mode, RepairSettings settings) {
            Repair.Case about = new Repair.Case(budget, pod.subject(), pod.node(), null, Times.UNKNOWN);
            Request own = of(about, new Plan.Act("", "", List.of(), true, null), settings);
            return new Request(
                    own.repairType,
                    own.node,
                    new RepairSettings.Rule(mode, own.rule.perHour(), own.rule.perNodePerHour()),
                    own.claim,
                    null);
        }

        private boolean isBudgeted() {
            return rule.perHour() != RepairSettings.UNLIMITED;
        }

        public boolean needsRecord() {
            return isBudgeted() || pace != null;
        }
    }

    public int remaining(RepairType repairType, RepairSettings.Rule rule, Instant now) {
        return (int) Math.max(0, rule.perHour() - spent(repairType, spend -> true, now));
    }

    public Optional<Plan.Decline> objection(Request request, Instant now) {
        Pace pace = request.pace();
        if (pace != null) {
            Mark mark = markOf(pace, now);
            if (mark.count() >= pace.limit()) {
                return decline(
                        RefusalReason.ATTEMPTS_SPENT,
                        "it was tried " + Text.count(mark.count(), "time") + " without success");
            }
            Instant next = pace.nextAt(mark.count(), mark.at());
            if (now.isBefore(next)) {
                return Optional.of(Plan.Decline.until(next, pace.why()));
            }
        }
        int paid = paidFor(request, now).isPresent() ? 1 : 0;
        String setting = "remediate." + request.repairType();
        if (spent(request.repairType(), spend -> true, now) - paid
                >= request.rule().perHour()) {
            return decline(
                    RefusalReason.BUDGET_SPENT,
                    setting + ".perHour of " + request.rule().perHour() + " is spent");
        }
        if (spent(request.repairType(), spend -> spend.node().equals(request.node()), now) - paid
                >= request.rule().perNodePerHour()) {
            return decline(RefusalReason.NODE_BUDGET_SPENT, setting + ".perNodePerHour is spent on " + request.node());
        }
        if (request.needsRecord() && rows() >= MAX_ROWS && pruned(now).rows() >= MAX_ROWS) {
            return decline(RefusalReason.LEDGER_FULL, "the ledger has no room until older entries expire");
        }
        return Optional.empty();
    }

    /** With the request paid for, and without what has expired. */
    public Ledger reserve(Request request, Instant now) {
        Ledger live = pruned(now);
        List<Spend> newSpends = new ArrayList<>(live.spends);
        List<Claim> newClaims = new ArrayList<>(live.claims);
        Map<String, Mark> newMarks = new TreeMap<>(live.marks);
        if (request.isBudgeted()) {
            Instant minute = now.truncatedTo(ChronoUnit.MINUTES);
            // The spend moves to now, so that it counts for an hour from the write that it pays for.
            Optional<Claim> paid = paidFor(request, now);
            paid.ifPresent(earlier -> {
                newClaims.remove(earlier);
                add(newSpends, request, earlier.minute(), -1);
            });
            add(newSpends, request, minute, 1);
            if (!request.claim().isEmpty()) {
                newClaims.add(new Claim(request.claim(), minute, paid.isPresent()));
            }
        }
        Pace pace = request.pace();
        if (pace != null) {
            // Rounded up, since it is stored in whole seconds.
            Instant at = now.plusSeconds(1).truncatedTo(ChronoUnit.SECONDS);
            newMarks.put(pace.key(), new Mark(markOf(pace, now).count() + 1, at, at.plus(pace.memory())));
        }
        return new Ledger(
                newSpends,
                newClaims.subList(Math.max(0, newClaims.size() - MAX_CLAIMS), newClaims.size()),
                newMarks,
                notes);
    }

    /** Takes back a reservation, made on {@code earlier} at that time, whose write is known not to have been made. */
    public Ledger release(Request request, Ledger earlier, Instant reservedAt) {
        Instant minute = reservedAt.truncatedTo(ChronoUnit.MINUTES);
        List<Spend> newSpends = new ArrayList<>(spends);
        List<Claim> newClaims = new ArrayList<>(claims);
        Map<String, Mark> newMarks = new TreeMap<>(marks);
        Pace pace = request.pace();
        boolean untouched = pace == null
                ? newClaims.remove(new Claim(request.claim(), minute, false))
                : Objects.equals(
                        marks.get(pace.key()),
                        earlier.reserve(request, reservedAt).marks.get(pace.key()));
        if (untouched) {
            add(newSpends, request, minute, request.isBudgeted() ? -1 : 0);
            if (pace != null) {
                newMarks.compute(pace.key(), (key, mark) -> earlier.marks.get(key));
            }
        }
        return new Ledger(newSpends, newClaims, newMarks, notes);
    }

    /** With these notes in place of its own, as far as there is room. */
    public Ledger withNotes(Map<String, String> wanted) {
        Map<String, String> kept = new TreeMap<>();
        int room = MAX_NOTE_CHARACTERS;
        for (Map.Entry<String, String> note : new TreeMap<>(wanted).entrySet()) {
            int size = note.getKey().length() + note.getValue().length();
            if (size <= room) {
                kept.put(note.getKey(), note.getValue());
                room -= size;
            }
        }
        return new Ledger(spends, claims, marks, kept);
    }

    /** What dry runs would have spent, on top of this. */
    public Ledger plus(Ledger pretended) {
        Map<String, Mark> allMarks = new HashMap<>(marks);
        allMarks.putAll(pretended.marks);
        return new Ledger(
                Stream.concat(spends.stream(), pretended.spends.stream()).toList(), claims, allMarks, notes);
    }

    private Optional<Claim> paidFor(Request request, Instant now) {
        return claims.stream()
                .filter(claim -> claim.id().equals(request.claim()) && counts(claim.minute(), now))
                .filter(claim -> spends.stream().anyMatch(spend -> isRowOf(spend, request, claim.minute())))
                .findFirst();
    }

    private Mark markOf(Pace pace, Instant now) {
        Mark mark = marks.get(pace.key());
        // Its time was rounded up, and that of a reset down.
        boolean holds = mark != null
                && now.isBefore(mark.expires())
                && mark.at().minusSeconds(1).isAfter(pace.resetAt());
        return mark != null && holds ? mark : new Mark(0, Times.UNKNOWN, Times.UNKNOWN);
    }

    private long spent(RepairType repairType, Predicate<Spend> wanted, Instant now) {
        long spent = 0;
        for (Spend spend : spends) {
            if (spend.action().equals(repairType.toString()) && wanted.test(spend) && counts(spend.minute(), now)) {
                spent += spend.count();
            }
        }
        return spent;
    }

    private int rows() {
        return spends.size() + marks.size();
    }

    private Ledger pruned(Instant now) {
        Map<String, Mark> liveMarks = new TreeMap<>(marks);
        liveMarks.values().removeIf(mark -> !now.isBefore(mark.expires()));
        return new Ledger(
                spends.stream().filter(spend -> counts(spend.minute(), now)).toList(),
                claims.stream().filter(claim -> counts(claim.minute(), now)).toList(),
                liveMarks,
                notes);
    }

    private static void add(List<Spend> spends, Request request, Instant minute, int change) {
        Optional<Spend> row =
                spends.stream().filter(spend -> isRowOf(spend, request, minute)).findFirst();
        row.ifPresent(spends::remove);
        int count = row.map(Spend::count).orElse(0) + change;
        if (count > 0) {
            spends.add(new Spend(request.repairType().toString(), request.node(), minute, count));
        }
    }

    private static boolean isRowOf(Spend spend, Request request, Instant minute) {
        return spend.minute().equals(minute)
                && spend.action().equals(request.repairType().toString())
                && spend.node().equals(request.node());
    }

    private static boolean counts(Instant minute, Instant now) {
        return now.isBefore(minute.plus(WINDOW));
    }

    private static Optional<Plan.Decline> decline(RefusalReason reason, String detail) {
        return Optional.of(new Plan.Decline(reason, detail));
    }
}
