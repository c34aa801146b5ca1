package dev.steward.restore.rehearsal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.steward.archive.Backup;
import dev.steward.archive.SavedRows;
import dev.steward.archive.TableData;
import dev.steward.archive.TableEntry;
import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.extract.BareTable;
import dev.steward.extract.LoadOptions;
import dev.steward.extract.RowSource;
import dev.steward.extract.ScratchEngine;
import dev.steward.failure.Bug;
import dev.steward.failure.Cancelled;
import dev.steward.failure.Failure;
import dev.steward.failure.NeedsSecret;
import dev.steward.failure.OutOfMemory;
import dev.steward.job.Job;
import dev.steward.job.Parallel;
import dev.steward.job.Progress;
import dev.steward.restore.compare.DependencyGraph;
import dev.steward.restore.rehearsal.Rehearsal.Outcome;
import dev.steward.restore.rehearsal.Rehearsal.Verdict;
import dev.steward.rows.Expiry;
import dev.steward.rows.PendingMutation;
import dev.steward.rows.RowCheck;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.schema.Constraints;
import dev.steward.schema.CreatableForm;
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
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;

/** Takes the objects in the order of a restore, and goes on after a failure. Each table's rows are let go once they are checked. */
final class Rehearser {
    private static final int AT_ONCE = 2;

    /** The engine compresses less well than a backup, and a merge holds a part twice. */
    private static final int GROWTH = 3;

    private final Backup backup;
    private final ScratchEngine scratch;
    private final Job job;
    private final DependencyGraph graph;
    private final Map<ObjectId, Outcome> outcomes = new ConcurrentSkipListMap<>();
    private final Map<ObjectId, Set<ObjectId>> needs = new HashMap<>();
    /** For each table, its rows. A TimeSeries table has a source for each inner table. */
    private final Map<ObjectId, List<RowSource>> sources = new HashMap<>();

    private record Loaded(long rows, Expiry expiry) {}

    Rehearser(Backup backup, ScratchEngine scratch, Job job) {
        this.backup = backup;
        this.scratch = scratch;
        this.job = job;
        graph = new DependencyGraph(backup);
    }

    List<Outcome> rehearse(Set<ObjectId> chosen) {
        job.begin("Reading " + backup.name());
        for (var open = new ArrayDeque<>(chosen); !open.isEmpty(); ) {
            open.addAll(take(open.remove()));
        }
        List<Long> sizes = sources.values().stream()
                .flatMap(List::stream)
                .map(source -> SavedPartition.bytesIn(source.slices()))
                .sorted(Comparator.reverseOrder())
                .toList();
        // First, so that the room for what an archive unpacks ahead is counted.
        sources.forEach((id, own) -> noting(id, () -> own.forEach(source -> source.prepare(source.slices(), job))));
        scratch.prepare(GROWTH * sizes.stream().limit(AT_ONCE).reduce(0L, Long::sum), "The rehearsal", job);

        job.begin("Starting the embedded engine");
        scratch.followZone(backup.rows().timeZone());
        Session session = ReplaySettings.applyTo(scratch.session(job));
        var confinement = new RehearsalLimits(session);
        long bytes = sizes.stream().reduce(0L, Long::sum);
        job.begin(
                "Rehearsing", bytes > 0 ? bytes : needs.size(), bytes > 0 ? Progress.Unit.BYTES : Progress.Unit.ITEMS);
        for (List<ObjectId> level : DependencyGraph.levels(needs)) {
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

    /** Adds the object to the rehearsal, and returns the objects in the backup that it needs. */
    private List<ObjectId> take(ObjectId id) {
        if (needs.containsKey(id) || outcomes.containsKey(id)) {
            return List.of();
        }
        noting(id, () -> {
            Set<ObjectId> needed = graph.needsWithDatabase(id);
            if (id.isTable()) {
                TableEntry table = backup.table(id.table()).orElseThrow();
                sources.put(
                        id,
                        Stream.concat(Stream.of(table), backup.seriesTablesOf(table).stream())
                                .flatMap(holder -> RowSource.of(backup, holder.name(), scratch).stream())
                                .toList());
            }
            needs.put(id, needed);
        });
        return needs.getOrDefault(id, Set.of()).stream().filter(backup::holds).toList();
    }

    private Outcome restore(ObjectId id, RehearsalLimits confinement, Session session) {
        Definition stored = backup.definitionOf(id);
        String why = confinement.whyNotCreated(stored).or(() -> lacking(id)).orElse("");
        Definition local = why.isEmpty() ? confinement.localized(stored) : stored;
        if (!why.isEmpty()) {
            String masked = Secrets.masked(stored.create(id.sql(), null).text());
            session.exists(Sql.of("SELECT formatQuery(?) AS text", Sql.foreign(Quote.string(masked))));
        } else if (!id.equals(ObjectId.ofDatabase("default"))) {
            ReplaySettings.create(local, CreatableForm.forServer(local, session).create(id.sql(), null), session);
        }
        Verdict verdict = why.isEmpty() ? Verdict.RESTORED : Verdict.SYNTAX_ONLY;
        List<RowSource> own = sources.getOrDefault(id, List.of());
        if (own.isEmpty()) {
            String unsaved = id.isTable() && Rows.areIn(stored) ? whyNoRows(id.table()) : "";
            return new Outcome(id, verdict, null, (why + " " + unsaved).strip());
        }
        boolean inItself = why.isEmpty() && local.kind() == ObjectKind.TABLE && Rows.areIn(local);
        List<Loaded> loaded = own.stream()
                .map(source -> inItself
                        ? load(source, id.table(), local, source.hashed(), session)
                        : loadApart(source, session))
                .toList();
        long rows = loaded.stream().mapToLong(Loaded::rows).sum();
        String unrestorable = own.stream()
                .flatMap(source -> source.unrestorable(source.slices()).stream())
                .collect(joining(" "));
        String expired = loaded.stream()
                .map(Loaded::expiry)
                .filter(expiry -> !expiry.isNone())
                .map(expiry -> " Its TTL has expired for " + expiry.inWords() + ", so a restore will ask what to do.")
                .collect(joining());
        if (!unrestorable.isEmpty()) {
            return new Outcome(id, Verdict.FAILED, rows, unrestorable);
        }
        String pending = PendingMutation.sentenceOn(id.table(), backup.pendingOf(id.table()));
        return new Outcome(id, verdict, rows, (why + expired + " " + pending).strip());
    }

    private String whyNoRows(TableName table) {
        String unsaved = backup.dataOf(table) instanceof TableData.NoRows none && none.unsaved() ? none.reason() : null;
        String reason = backup.savedRowsOf(table).map(SavedRows::whyNone).orElse(unsaved);
        return reason == null ? "" : "No rows. " + reason;
    }

    private Loaded loadApart(RowSource source, Session session) {
        TableName name = ScratchEngine.newTable();
        Definition bare = BareTable.of(source.storage());
        session.execute(bare.create(Sql.of("?", name), null));
        return load(
                source, name, bare, Rows.areThinnedByMerges(source.storage()) ? List.of() : source.hashed(), session);
    }

    private Loaded load(RowSource source, TableName name, Definition table, List<String> hashed, Session session) {
        if (source.slices().isEmpty()) {
            return new Loaded(0, Expiry.NONE);
        }
        try {
            Constraints.of(table).dropStatements(name).forEach(session::execute);
            List<SavedPartition> loaded = source.slices().stream()
                    .map(slice -> source.load(slice, name, "steward-" + UUID.randomUUID(), LoadOptions.PLAIN, session))
                    .toList();
            RowCheck.faultOf(name, table, hashed, loaded, session).ifPresent(Failure::raise);
            return new Loaded(SavedPartition.rowsIn(loaded), expiryIn(name, source.storage(), session));
        } finally {
            session.uncancellable()
                    .preferring(Map.of("max_table_size_to_drop", "0"))
                    .execute(Sql.of("TRUNCATE TABLE ? SYNC", name));
        }
    }

    /** A TTL may use an ALIAS column or a dictionary that this table lacks. The rows have come back all the same. */
    private static Expiry expiryIn(TableName name, Definition stored, Session session) {
        return ServerFailure.unlessRejected(() -> Expiry.in(name, stored, session))
                .orElse(Expiry.NONE);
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

    /** Records a failure as the object's outcome. One that concerns all objects, such as a missing key, ends the rehearsal. */
    private void noting(ObjectId id, Runnable work) {
        try {
            work.run();
        } catch (Cancelled | NeedsSecret | Bug | OutOfMemory forAll) {
            throw forAll;
        } catch (Failure failure) {
            String detail = failure.detail().lines().findFirst().orElse("");
            outcomes.put(id, new Outcome(id, Verdict.FAILED, null, (failure.problem() + " " + detail).strip()));
        }
    }
}
