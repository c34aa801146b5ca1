package dev.steward.restore;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Batch;
import dev.steward.journal.Effect;
import dev.steward.journal.Ledger;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.rows.Partition;
import dev.steward.rows.RowCheck;
import dev.steward.rows.Rows;
import dev.steward.rows.Slice;
import dev.steward.schema.Constraints;
import dev.steward.schema.Ttls;
import dev.steward.sql.Sql;
import dev.steward.text.Amounts;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills a table that is built beside the live one from a backup, and checks it. */
final class LoadRows implements Step {
    static final String KIND = "load-rows";

    private final Site site;
    private final @Nullable UUID uuid;
    private final Load load;
    private final Ledger ledger;
    private final boolean fingerprinted;
    private final Loading together;
    private final Map<String, Slice> finished;
    private final List<Slice> open;
    private final Constraints constraints;
    private volatile boolean passed;

    LoadRows(Site site, @Nullable UUID uuid, Load load, Ledger ledger, boolean fingerprinted, Loading together) {
        this.site = site;
        this.uuid = uuid;
        this.load = load;
        this.ledger = ledger;
        this.fingerprinted = fingerprinted;
        this.together = together;
        constraints = Constraints.of(load.storage());
        finished = new ConcurrentHashMap<>(load.resumed() == null ? Map.of() : finishedIn(site, ledger));
        open = load.slices().stream()
                .filter(slice -> !finished.containsKey(slice.partition()))
                .toList();
    }

    /** By partition. None once the table has failed its check. */
    static Map<String, Slice> finishedIn(Site site, Ledger ledger) {
        List<JsonNode> lines = ledger.lines().stream()
                .filter(line -> line.path("aside").asText().equals(site.aside().table()))
                .toList();
        return lines.stream().anyMatch(line -> line.has("void"))
                ? Map.of()
                : lines.stream()
                        .map(Slice::fromJson)
                        .collect(toMap(Slice::partition, slice -> slice, (first, again) -> again));
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Load the rows of " + site.name() + " (" + Slice.extentOf(open) + ") and check them";
    }

    /** The rows follow it in the request, once for each piece. */
    @Override
    public Sql sql() {
        Sql insert =
                Sql.of("INSERT INTO ? (?) FORMAT Native", site.aside(), Sql.names(Rows.storedColumns(load.storage())));
        return Sql.join(
                ";\n",
                Stream.of(constraints.lifting(site.aside()), List.of(insert), constraints.imposing(site.aside()))
                        .flatMap(List::stream)
                        .toList());
    }

    @Override
    public ObjectNode undoFacts() {
        ObjectNode facts = site.toJson()
                .put("source", load.identity())
                .put("mode", load.mode().name().toLowerCase(Locale.ROOT))
                .put("ledger", ledger.id());
        facts.putObject("incoming").put("uuid", Objects.toString(uuid, null));
        return facts;
    }

    @Override
    public long bytes() {
        return Slice.bytesIn(open);
    }

    @Override
    public Batch batch() {
        return together;
    }

    @Override
    public String afterInterruption() {
        return "No live table has got any of these rows. Repeat the restore to go on from the last finished piece, or undo it to drop what was built.";
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT, INSERT ON ?", site.aside()));
        if (!constraints.byName().isEmpty()) {
            session.requireGrant(Sql.of("ALTER CONSTRAINT ON ?", site.aside()));
        }
        load.source().prepare(open, session.job());
        if (load.resumed() != null && load.resumed().lying(session).isEmpty()) {
            throw Statements.stale(site.aside());
        }
    }

    @Override
    public void apply(Session session) {
        if (load.mayHavePeers() && load.resumed() == null && hasRejoinedPeers(session)) {
            session.job().spare(bytes());
            passed = true;
            return;
        }
        if (load.resumed() != null) {
            dropUnfinished(session);
        }
        constraints.lifting(site.aside()).forEach(session::execute);
        together.forEach(open, session, (slice, own) -> {
            Slice loaded = load.source().load(slice, site.aside(), queryPrefix() + UUID.randomUUID(), own);
            ledger.add(loaded.toJson().put("aside", site.aside().table()));
            finished.put(slice.partition(), loaded);
        });
        constraints.imposing(site.aside()).forEach(session::execute);
        session.job().describe("Checking the rows of " + site.name());
        RowCheck.faultOf(
                        site.aside(),
                        load.storage(),
                        fingerprinted ? load.source().hashed() : List.of(),
                        finished.values(),
                        session)
                .ifPresent(fault -> {
                    ledger.add(JsonWriter.object()
                            .put("aside", site.aside().table())
                            .put("void", true));
                    throw fault;
                });
        passed = true;
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (!passed) {
            return Optional.empty();
        }
        long rows = Slice.rowsIn(finished.values());
        var facts = new HashMap<>(Map.of("rows", String.valueOf(rows)));
        if (Ttls.anyIn(load.storage())) {
            facts.put(
                    Effect.REMARK,
                    site.name() + ": Of " + Amounts.count(rows, "row") + " that it got, its TTL has left "
                            + Amounts.number(Rows.count(site.aside(), session)) + " so far.");
        }
        return Optional.of(new Effect(facts, null));
    }

    /** A lost replica gets its rows from the others. On a cluster or in a Replicated database, those that were just created do not count. */
    private boolean hasRejoinedPeers(Session session) {
        return (Rows.count(site.aside(), session) > 0
                || session.first(
                                Sql.of(
                                        "SELECT 1 FROM system.replicas WHERE database = ? AND table = ? AND (inserts_in_queue + merges_in_queue > 0 OR (total_replicas > 1 AND ? = '' AND (SELECT engine FROM system.databases WHERE name = ?) != 'Replicated'))",
                                        site.aside().database(),
                                        site.aside().table(),
                                        site.cluster(),
                                        site.aside().database()),
                                row -> true)
                        .isPresent());
    }

    /** The insert that was cut off may still be running. */
    private void dropUnfinished(Session session) {
        session.execute(Sql.of("KILL QUERY WHERE startsWith(query_id, ?) SYNC", queryPrefix()));
        Partition.allOf(site.aside(), session).orElseThrow().stream()
                .filter(partition -> !finished.containsKey(partition.id()))
                .forEach(partition -> session.patiently()
                        .preferring(Map.of("max_partition_size_to_drop", "0"))
                        .execute(Sql.of("ALTER TABLE ? DROP PARTITION ID ?", site.aside(), partition.id())));
    }

    private String queryPrefix() {
        return "steward-load" + site.aside().table() + "-";
    }
}
