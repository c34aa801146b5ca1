package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.Note;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.rows.Expiry;
import dev.steward.schema.LiveObject;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Ends the hold on the TTL of a table that the server has restored, or takes the TTL away. */
public final class ReleaseTtl implements Statements {
    public static final String KIND = "release-ttl";

    private final TableName table;
    private final DeactivationState removed;
    private final String cluster;
    private volatile boolean acknowledged;

    private ReleaseTtl(TableName table, DeactivationState removed, String cluster) {
        this.table = table;
        this.removed = removed;
        this.cluster = cluster;
    }

    /** Before the server restores the rows, so that none is removed unseen. */
    public static Sql holding(TableName table, String cluster) {
        return Sql.of("SYSTEM STOP TTL MERGES? ?", Sql.onCluster(cluster), table);
    }

    /** Such an entry is the tail of a restore, and a plain undo goes on to that. */
    static boolean isAllOf(JournalEntry entry) {
        return !entry.steps().isEmpty()
                && entry.steps().stream().allMatch(step -> step.kind().equals(KIND));
    }

    /** Empty for a table that has no TTL. Refuses while rows have expired and the user has not said what is to become of them. */
    public static Optional<Step> of(
            LiveObject table,
            TableName shownAs,
            String cluster,
            RestoreOptions options,
            List<Note> notes,
            Session session) {
        if (!Ttls.anyIn(table.definition())) {
            return Optional.empty();
        }
        if (options.removesTtls()) {
            notes.add(Note.info(shownAs + " comes back without its TTLs. Add them again when you have what you need."));
        } else {
            Optional.of(LossChecks.ofExpiry(
                            shownAs,
                            Expiry.in(table.name(), table.definition(), session),
                            options.dropsExpiredRows(),
                            true))
                    .filter(loss -> !loss.isEmpty())
                    .ifPresent(loss -> notes.add(Note.risk(loss)));
        }
        return Optional.of(new ReleaseTtl(
                table.name(),
                options.removesTtls() ? DeactivationState.of(table.definition()) : DeactivationState.known(null),
                cluster));
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return (removed.hasTtls() ? "Remove the TTLs of " : "Start the TTL of ") + table;
    }

    @Override
    public List<Sql> statements() {
        return Stream.concat(
                        removed.removingTtls(table, Sql.onCluster(cluster)).stream(),
                        Stream.of(Sql.of("SYSTEM START TTL MERGES? ?", Sql.onCluster(cluster), table)))
                .toList();
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object().put("released_in", table.database());
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SYSTEM TTL MERGES ON ?", table));
    }

    @Override
    public void apply(Session session) {
        Statements.super.apply(session);
        acknowledged = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.of(Effect.asPlanned()).filter(done -> acknowledged);
    }
}
