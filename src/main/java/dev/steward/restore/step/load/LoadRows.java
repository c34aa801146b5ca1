package dev.steward.restore.step.load;

import dev.steward.clickhouse.ServerFailure;
import dev.steward.clickhouse.Session;
import dev.steward.clickhouse.TableGrants;
import dev.steward.extract.LoadOptions;
import dev.steward.failure.Failure;
import dev.steward.failure.Refusal;
import dev.steward.journal.Batch;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.journal.facts.LoadMode;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.StepFacts;
import dev.steward.restore.compare.RowLoad;
import dev.steward.restore.history.LoadLedger;
import dev.steward.restore.step.StatementsStep;
import dev.steward.restore.step.WorkTables;
import dev.steward.restore.step.aside.DropAside;
import dev.steward.rows.Partition;
import dev.steward.rows.Rows;
import dev.steward.rows.SavedPartition;
import dev.steward.rows.ZoneShift;
import dev.steward.schema.Constraints;
import dev.steward.sql.Sql;
import dev.steward.table.DeactivationState;
import dev.steward.table.MergePause;
import dev.steward.table.SwapNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Fills a staged table from a backup, and checks it. */
public final class LoadRows implements Step {

    private final SwapNames names;
    private final @Nullable UUID uuid;
    private final RowLoad load;
    private final LoadLedger ledger;
    private final LoadChecks checks;
    private final LoadBatch batch;
    private final Map<String, SavedPartition> finished;
    private final List<SavedPartition> open;
    private final Constraints constraints;
    private final PendingApplication pending;
    private volatile boolean passed;
    private volatile String remark = "";

    public LoadRows(SwapNames names, @Nullable UUID uuid, LoadChecks checks, LoadBatch batch) {
        this.names = names;
        this.uuid = uuid;
        load = checks.load();
        ledger = new LoadLedger(load.ledger(), names.aside());
        this.checks = checks;
        this.batch = batch;
        constraints = Constraints.of(load.storage());
        pending = new PendingApplication(names, load.storage(), load.applied());
        finished = new ConcurrentHashMap<>(
                load.resumed() == null ? Map.of() : load.resumed().finished());
        open = unfinished();
    }

    @Override
    public String description() {
        return "Load the rows of " + names.name() + " (" + SavedPartition.sizeInWords(open) + ") and check them";
    }

    @Override
    public Sql sql() {
        var statements = new ArrayList<>(constraints.dropStatements(names.aside()));
        statements.addAll(pending.preparing());
        statements.add(load.source().statement(names.aside(), Rows.storedColumns(load.storage())));
        statements.addAll(constraints.addStatements(names.aside()));
        statements.addAll(pending.applying());
        return Sql.join(";\n", statements);
    }

    @Override
    public StepFacts facts() {
        return factsWith(null);
    }

    @Override
    public long bytes() {
        return SavedPartition.bytesIn(open);
    }

    /** Tables from a sequential backup are not loaded side by side. */
    @Override
    public @Nullable Batch batch() {
        return load.source().isSequential() ? null : batch;
    }

    @Override
    public String afterInterruption() {
        return "None of these rows has reached a live table. Repeat the restore to continue after the last finished partition, or undo it to drop the staged table.";
    }

    @Override
    public boolean isPreparation() {
        return true;
    }

    @Override
    public boolean discard(Session session) {
        return DropAside.discardStaged(names.aside(), uuid, names.cluster(), session);
    }

    /** Rows that the server has rejected for their content would be rejected again. */
    @Override
    public boolean canResumeAfter(Failure failure) {
        return failure instanceof ServerFailure server ? server.isOfResources() : !(failure instanceof Refusal);
    }

    @Override
    public void check(Session session) {
        check(new TableGrants(session), session);
    }

    void check(TableGrants grants, Session session) {
        checks.heldMerges(session).forEach(merges -> grants.require("SYSTEM " + merges, names.aside()));
        grants.require("SELECT, INSERT", names.aside());
        if (!constraints.byName().isEmpty()) {
            grants.require("ALTER CONSTRAINT", names.aside());
        }
        load.source().prepare(open, session.job());
        if (load.resumed() != null
                && load.resumed().earlier().findStaged(session).isEmpty()) {
            throw StatementsStep.stale(names.aside());
        }
    }

    @Override
    public void apply(Session session) {
        if (load.mayHavePeers() && load.resumed() == null) {
            remark = new LostReplica(names, load).fetchFromPeers(session).orElse("");
        }
        if (!remark.isEmpty()) {
            session.job().reduceTotal(bytes());
            passed = true;
            return;
        }
        List<String> held = checks.heldMerges(session);
        held.forEach(
                merges -> session.execute(Sql.of("SYSTEM STOP " + merges + "? ?", names.cluster(), names.aside())));
        if (load.resumed() != null) {
            ledger.resumed();
            dropUnfinished(session);
        }
        constraints.dropStatements(names.aside()).forEach(session::execute);
        pending.preparing().forEach(session::execute);
        try {
            loadOpenSlices(false, session);
        } catch (ServerFailure failure) {
            if (!failure.isOfBrokenStream() || session.lacksGrant(Sql.of("SELECT ON system.processes"))) {
                throw failure;
            }
            startOver(session);
            loadOpenSlices(true, session);
        }
        constraints.addStatements(names.aside()).forEach(session::execute);
        session.job().describe("Checking the rows of " + names.name());
        checks.damageOf(names.aside(), finished.values(), session).ifPresent(fault -> {
            ledger.declareVoid();
            throw fault;
        });
        if (!load.applied().isEmpty()) {
            // From here on its rows are no longer those of the pieces, so no later run may go on with them.
            ledger.declareVoid();
            session.job().describe("Applying the pending mutations to " + names.name());
            if (held.contains("MERGES")) {
                session.execute(MergePause.starting(names.aside()));
            }
            pending.apply(session);
        }
        remark = checks.requireHarmless(names.aside(), session);
        pending.resumeMerges(session);
        held.forEach(
                merges -> session.execute(Sql.of("SYSTEM START " + merges + "? ?", names.cluster(), names.aside())));
        ledger.checked();
        passed = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.of(Effect.of(factsWith(rowsLoaded())).remarking(remark)).filter(done -> passed);
    }

    public SwapNames names() {
        return names;
    }

    public RowLoad load() {
        return load;
    }

    /** By partition. */
    public Map<String, SavedPartition> loaded() {
        return Map.copyOf(finished);
    }

    public long rowsLoaded() {
        return SavedPartition.rowsIn(finished.values());
    }

    private void loadOpenSlices(boolean spooled, Session session) {
        var options = new LoadOptions(
                spooled, !load.applied().isEmpty(), checks.options().acceptsLoss(), load.mode() != LoadMode.WHOLE);
        batch.forEach(unfinished(), load.source().isSequential(), session, (slice, own) -> {
            SavedPartition loaded =
                    load.source().load(slice, names.aside(), queryPrefix() + UUID.randomUUID(), options, own);
            ledger.loaded(loaded);
            finished.put(slice.partition(), loaded);
        });
    }

    private List<SavedPartition> unfinished() {
        return load.slices().stream()
                .filter(slice -> !finished.containsKey(slice.partition()))
                .toList();
    }

    /** Takes out what the pieces that broke off have left. Where a piece is not one partition of this table, that takes all. */
    private void startOver(Session session) {
        if (load.storage().isMergeTree()
                && !load.partitions().contains("")
                && !ZoneShift.differs(load.timeZone(), session)) {
            dropUnfinished(session);
            return;
        }
        ledger.declareVoid();
        stopInserts(session);
        session.patiently().preferring(WorkTables.NO_DROP_LIMITS).execute(Sql.of("TRUNCATE TABLE ?", names.aside()));
        finished.clear();
    }

    /** The insert that was cut off may still be running. */
    private void stopInserts(Session session) {
        session.execute(Sql.of("KILL QUERY? WHERE startsWith(query_id, ?) SYNC", session.cloudNodes(), queryPrefix()));
    }

    private void dropUnfinished(Session session) {
        stopInserts(session);
        Partition.allOf(names.aside(), session).orElseThrow().stream()
                .filter(partition -> !finished.containsKey(partition.id()))
                .forEach(partition -> session.patiently()
                        .preferring(Map.of("max_partition_size_to_drop", "0"))
                        .execute(Sql.of("ALTER TABLE ? DROP PARTITION ID ?", names.aside(), partition.id())));
    }

    private String queryPrefix() {
        return "steward-load" + names.aside().table() + "-";
    }

    private StepFacts factsWith(@Nullable Long rows) {
        return new PreparationFacts.LoadRows(
                names, load.identity(), load.mode(), ledger.ledger().id(), DeactivationState.known(uuid), rows);
    }
}
