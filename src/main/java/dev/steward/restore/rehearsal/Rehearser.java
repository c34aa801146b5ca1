package dev.steward.restore.rehearsal;

import static java.util.Objects.requireNonNull;

import dev.steward.archive.Backup;
import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.restore.Graph;
import dev.steward.restore.rehearsal.Rehearsal.Outcome;
import dev.steward.restore.rehearsal.Rehearsal.Verdict;
import dev.steward.rows.RowCheck;
import dev.steward.rows.Rows;
import dev.steward.rows.Slice;
import dev.steward.schema.Constraints;
import dev.steward.schema.Definition;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.schema.ReplaySettings;
import dev.steward.sql.Quote;
import dev.steward.sql.Secrets;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;

/** Takes the objects in the order of a restore, and goes on after a failure. Each table's rows are let go once they are checked. */
final class Rehearser {
    private static final int AT_ONCE = 2;

    /** The engine compresses less well than a backup, and a merge holds a part twice. */
    private static final int GROWTH = 3;

    private final Backup backup;
    private final ScratchEngine scratch;
    private final Job job;
    private final Graph graph;
    private final Map<ObjectId, Outcome> outcomes = new ConcurrentSkipListMap<>();
    private final Map<ObjectId, Set<ObjectId>> needs = new HashMap<>();
    private final Map<ObjectId, RowSource> sources = new HashMap<>();

    Rehearser(Backup backup, ScratchEngine scratch, Job job) {
        this.backup = backup;
        this.scratch = scratch;
        this.job = job;
        graph = new Graph(backup);
    }

    List<Outcome> rehearse(Set<ObjectId> chosen) {
        job.begin("Reading " + backup.name());
        for (var open = new ArrayDeque<>(chosen); !open.isEmpty(); ) {
            open.addAll(take(open.remove()));
        }
        List<Long> sizes = sources.values().stream()
                .map(source -> Slice.bytesIn(source.slices()))
                .sorted(Comparator.reverseOrder())
                .toList();
        scratch.prepare(GROWTH * sizes.stream().limit(AT_ONCE).reduce(0L, Long::sum), "The rehearsal", job);
        job.begin("Starting the embedded engine");
        Session session = ReplaySettings.applyTo(scratch.session(job));
        var confinement = new Confinement(session);
        long bytes = sizes.stream().reduce(0L, Long::sum);
        job.begin(
                "Rehearsing", bytes > 0 ? bytes : needs.size(), bytes > 0 ? Progress.Unit.BYTES : Progress.Unit.ITEMS);
        for (List<ObjectId> level : Graph.levels(needs)) {
            Parallel.forEach(level, AT_ONCE, job, id -> {
                job.describe("Rehearsing " + id);
                noting(id, () -> outcomes.put(id, restore(id, confinement, session)));
                job.advance(bytes > 0 ? 0 : 1);
            });
        }
        return outcomes.values().stream()
                .sorted(Comparator.comparing(Outcome::verdict))
                .toList();
    }

    /** Returns what it needs from the backup. */
    private List<ObjectId> take(ObjectId id) {
        if (needs.containsKey(id) || outcomes.containsKey(id)) {
            return List.of();
        }
        noting(id, () -> {
            var needed = new TreeSet<>(graph.needs(id));
            if (id.isTable()) {
                needed.add(ObjectId.ofDatabase(id.database()));
                RowSource.of(backup, id.table(), scratch).ifPresent(source -> sources.put(id, source));
            }
            needs.put(id, needed);
        });
        return needs.getOrDefault(id, Set.of()).stream().filter(backup::holds).toList();
    }

    private Outcome restore(ObjectId id, Confinement confinement, Session session) {
        Definition stored = backup.definitionOf(id);
        String why = confinement.whyNotCreated(stored).or(() -> lacking(id)).orElse("");
        Definition local = why.isEmpty() ? confinement.localized(stored) : stored;
        if (!why.isEmpty()) {
            session.list(
                    Sql.of(
                            "SELECT formatQuery(?) AS text",
                            Sql.foreign(Quote.string(
                                    Secrets.masked(stored.create(id.sql(), null).text())))),
                    row -> true);
        } else if (!id.equals(ObjectId.ofDatabase("default"))) {
            session.execute(local.create(id.sql(), null));
        }
        Verdict verdict = why.isEmpty() ? Verdict.RESTORED : Verdict.SYNTAX_ONLY;
        RowSource source = sources.get(id);
        if (source == null) {
            String unsaved = id.isTable() && Rows.areIn(stored)
                    ? backup.savedRowsOf(id.table())
                            .map(saved -> "No rows. " + saved.whyNone())
                            .orElse("")
                    : "";
            return new Outcome(id, verdict, null, (why + " " + unsaved).strip());
        }
        long rows = why.isEmpty() && local.kind() == ObjectKind.TABLE
                ? load(source, id.table(), local, source.hashed(), session)
                : loadApart(source, session);
        String unrestorable = String.join(" ", source.unrestorable(source.slices()));
        return unrestorable.isEmpty()
                ? new Outcome(id, verdict, rows, why)
                : new Outcome(id, Verdict.FAILED, rows, unrestorable);
    }

    private long loadApart(RowSource source, Session session) {
        TableName name = ScratchEngine.newTable();
        Definition bare = BareTable.of(source.storage());
        session.execute(bare.create(Sql.of("?", name), null));
        return load(
                source, name, bare, Rows.areThinnedByMerges(source.storage()) ? List.of() : source.hashed(), session);
    }

    private long load(RowSource source, TableName name, Definition table, List<String> hashed, Session session) {
        if (source.slices().isEmpty()) {
            return 0;
        }
        try {
            Constraints.of(table).lifting(name).forEach(session::execute);
            List<Slice> loaded = source.slices().stream()
                    .map(slice -> source.load(slice, name, "steward-" + UUID.randomUUID(), session))
                    .toList();
            RowCheck.faultOf(name, table, hashed, loaded, session).ifPresent(Failure::raise);
            return Slice.rowsIn(loaded);
        } finally {
            session.uncancellable()
                    .preferring(Map.of("max_table_size_to_drop", "0"))
                    .execute(Sql.of("TRUNCATE TABLE ? SYNC", name));
        }
    }

    private Optional<String> lacking(ObjectId id) {
        return requireNonNull(needs.get(id)).stream()
                .filter(need -> Optional.ofNullable(outcomes.get(need))
                        .filter(outcome -> outcome.verdict() == Verdict.RESTORED)
                        .isEmpty())
                .findFirst()
                .map(need -> "It needs " + need
                        + (backup.holds(need) ? ", which was not created here." : ", which is not in the backup."));
    }

    /** A missing key is no fault of one object. */
    private void noting(ObjectId id, Runnable work) {
        try {
            work.run();
        } catch (Cancelled | NeedsSecret | Bug forAll) {
            throw forAll;
        } catch (Failure failure) {
            outcomes.put(
                    id,
                    new Outcome(
                            id,
                            Verdict.FAILED,
                            null,
                            (failure.problem() + " "
                                            + failure.detail()
                                                    .lines()
                                                    .findFirst()
                                                    .orElse(""))
                                    .strip()));
        }
    }
}
