package dev.steward.restore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.rows.Rows;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Detaches a table that is set aside, so that no query can read it, whatever the grants and row policies. A detached table
 * cannot be measured, so the journal keeps its size.
 */
final class DetachAside implements Step {
    static final String KIND = "hide";
    static final String ROWS = "aside_rows";
    static final String BYTES = "aside_bytes";

    private final SwapNames site;
    private final DeactivationState inert;
    private final @Nullable WorkTables work;
    private volatile Map<String, String> size = Map.of();

    /** The copies among the work tables are hidden with it, and count towards its size. */
    DetachAside(SwapNames site, DeactivationState inert, @Nullable WorkTables work) {
        this.site = site;
        this.inert = inert;
        this.work = work;
    }

    static DetachAside fromJson(JsonNode facts) {
        return new DetachAside(
                SwapNames.fromJson(facts),
                DeactivationState.fromJson(facts.path("outgoing")),
                workIn(facts).orElse(null));
    }

    static Optional<WorkTables> workIn(JsonNode facts) {
        return Optional.ofNullable(facts.path("work").textValue())
                .map(UUID::fromString)
                .map(WorkTables::new);
    }

    static long bytesOf(TableName table, Session session) {
        return session.first(
                        Sql.of(
                                "SELECT toInt64(ifNull(total_bytes, 0)) AS bytes FROM system.tables WHERE database = ? AND name = ?",
                                table.database(),
                                table.table()),
                        row -> row.number("bytes"))
                .orElse(0L);
    }

    /** Whether the table lies there, as it does once the steps before have run. */
    boolean isDue(Session session) {
        return inert.is(FoundTable.at(site.aside(), session));
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Hide what is set aside of " + site.name();
    }

    @Override
    public Sql sql() {
        return Sql.of("DETACH TABLE ?? PERMANENTLY SYNC", site.aside(), site.onCluster());
    }

    @Override
    public ObjectNode undoFacts() {
        return site.toJson()
                .put("work", work == null ? null : work.id().toString())
                .set("outgoing", inert.toJson());
    }

    @Override
    public void check(Session session) {}

    @Override
    public void apply(Session session) {
        Session steady = Statements.steady(session);
        if (!isDue(steady)) {
            throw Statements.stale(site.aside());
        }
        SetAside.mute(site, steady);
        FoundTable found = FoundTable.required(site.aside(), steady);
        long rows = 0;
        long bytes = 0;
        for (FoundTable holder : found.holders(steady)) {
            holder.attach(site.cluster(), steady);
            rows += Rows.countIn(holder.name(), holder.definition(), steady);
            bytes += bytesOf(holder.name(), steady);
        }
        DeactivationState.of(found.definition())
                .removingTtls(site.aside(), site.onCluster())
                .forEach(steady::execute);
        inert.resumingMerges(found, Sql.of("")).forEach(steady::execute);
        for (FoundTable copy : copies(steady)) {
            copy.attach("", steady);
            bytes += bytesOf(copy.name(), steady);
            steady.execute(copy.detaching(""));
        }
        size = Map.of(ROWS, String.valueOf(rows), BYTES, String.valueOf(bytes));
        exposed(steady).forEach(table -> steady.execute(table.detaching(site.cluster())));
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        return Optional.of(new Effect(size, null))
                .filter(done -> !size.isEmpty()
                        && exposed(session).isEmpty()
                        && copies(session).stream().noneMatch(FoundTable::attached));
    }

    private List<FoundTable> exposed(Session session) {
        FoundTable found = FoundTable.required(site.aside(), session);
        return Stream.concat(Stream.of(found), found.innerTables(session).stream())
                .filter(table -> table.attached() && table.canBeDetached())
                .toList();
    }

    private List<FoundTable> copies(Session session) {
        return Stream.ofNullable(work)
                .flatMap(tables -> Stream.of(tables.restored(), tables.carried()))
                .filter(copy -> !copy.equals(site.aside()))
                .flatMap(copy -> FoundTable.at(copy, session).stream())
                .toList();
    }
}
