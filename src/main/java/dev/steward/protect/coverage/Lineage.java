package dev.steward.protect.coverage;

import static java.util.stream.Collectors.toSet;

import dev.steward.activity.ListedTable;
import dev.steward.activity.SavedTable;
import dev.steward.activity.ServerIdentity;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Journal;
import dev.steward.journal.JournalEntry;
import dev.steward.journal.facts.ObjectFacts;
import dev.steward.journal.facts.PreparationFacts;
import dev.steward.journal.facts.RowFacts;
import dev.steward.schema.LiveObject;
import dev.steward.schema.LiveSchema;
import dev.steward.sql.TableName;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Tells whether a table in a backup is the live table. A rename keeps the UUID, and a table that is created anew gets another. */
final class Lineage {
    enum Match {
        SAME_TABLE,
        OTHER_TABLE,
        /** The backup names no server, and there is no UUID to go by. */
        UNKNOWN
    }

    /**
     * What this machine's journal says of restores, each of which gives its table a new UUID.
     *
     * @param made when a restore made the table with each UUID
     * @param origins for each such table, the UUID of the table whose rows it got, where the journal has that
     * @param replaced for each name, the UUIDs of the tables that restores have set aside
     */
    private record Restores(Map<UUID, Instant> made, Map<UUID, UUID> origins, Map<TableName, Set<UUID>> replaced) {
        /** The table, the one that it was restored from, and so on. */
        Set<UUID> ancestorsOf(@Nullable UUID table) {
            var ancestors = new HashSet<UUID>();
            UUID next = table;
            while (next != null && ancestors.add(next)) {
                next = origins.get(next);
            }
            return ancestors;
        }
    }

    private final ServerIdentity server;
    private final Journal journal;
    private final Session session;
    private @Nullable Restores restores;
    private @Nullable Set<TableName> refreshed;

    Lineage(ServerIdentity server, Journal journal, Session session) {
        this.server = server;
        this.journal = journal;
        this.session = session;
    }

    /** For a backup that names no other server. */
    Match of(ListedTable table, SavedTable saved) {
        if (table.uuid() == null && saved.uuid() == null) {
            return server.hasMade(saved) ? Match.SAME_TABLE : Match.UNKNOWN;
        }
        return Objects.equals(table.uuid(), saved.uuid())
                        || isRestoredAfter(table, saved)
                        || (server.hasMade(saved) && refreshed().contains(table.name()))
                ? Match.SAME_TABLE
                : Match.OTHER_TABLE;
    }

    /** A restore can give a name the rows of any table, so both tables must go back to the same one. */
    private boolean isRestoredAfter(ListedTable table, SavedTable saved) {
        Instant made = restores().made.get(table.uuid());
        return made != null
                && !made.isBefore(saved.time())
                && wasOnThisServer(table, saved)
                && !Collections.disjoint(
                        restores().ancestorsOf(table.uuid()), restores().ancestorsOf(saved.uuid()));
    }

    /** A backup that names no server is known by the UUID of its table, which the journal or another backup has seen here. */
    private boolean wasOnThisServer(ListedTable table, SavedTable saved) {
        return restores().replaced.getOrDefault(table.name(), new HashSet<>()).contains(saved.uuid())
                || table.backups().stream()
                        .anyMatch(other -> server.hasMade(other) && Objects.equals(other.uuid(), saved.uuid()));
    }

    private Restores restores() {
        if (restores == null) {
            var found = new Restores(new HashMap<>(), new HashMap<>(), new HashMap<>());
            for (JournalEntry entry : journal.read().entries()) {
                entry.factsOf(ObjectFacts.CreateObject.class).forEach(created -> {
                    found.made.put(created.uuid(), entry.startedAt());
                    found.origins.put(created.uuid(), created.savedUuid());
                });
                entry.factsOf(RowFacts.Publish.class)
                        .forEach(published -> found.made.put(published.uuid(), entry.startedAt()));
                entry.factsOf(RowFacts.Swap.class).forEach(swap -> {
                    found.made.put(swap.replacement().incoming().uuid(), entry.startedAt());
                    // The undo of an append builds the table again from its own rows.
                    entry.factsOf(PreparationFacts.SubtractRows.class)
                            .filter(built -> Objects.equals(
                                    built.uuid(), swap.replacement().incoming().uuid()))
                            .forEach(built -> found.origins.put(
                                    built.uuid(), swap.replacement().outgoing().uuid()));
                    found.replaced
                            .computeIfAbsent(swap.names().name(), name -> new HashSet<>())
                            .add(swap.replacement().outgoing().uuid());
                });
            }
            found.made.remove(null);
            restores = found;
        }
        return restores;
    }

    /** The targets of refreshable views, which get a new UUID at each refresh. */
    private Set<TableName> refreshed() {
        if (refreshed == null) {
            refreshed = new LiveSchema(session)
                    .viewsAndDictionaries().stream()
                            .map(LiveObject::definition)
                            .filter(view -> view.isRefreshable() && !view.appendsOnRefresh())
                            .flatMap(view -> view.target().stream())
                            .collect(toSet());
        }
        return refreshed;
    }
}
