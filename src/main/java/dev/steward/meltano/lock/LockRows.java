package dev.steward.meltano.lock;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Lock rows in statements and in the journal. */
final class LockRows {
    private LockRows() {}

    static Sql tuples(List<Lock> locks) {
        return Sql.join(
                ",\n    ",
                locks.stream()
                        .map(Lock::key)
                        .<List<?>>map(key -> List.of(key.stateId(), key.lockId(), key.lockedAt()))
                        .toList());
    }

    static ObjectNode toFacts(StateTables tables, List<Lock> locks) {
        return tables.toJson()
                .set(
                        "rows",
                        JsonWriter.array(
                                locks,
                                lock -> JsonWriter.object()
                                        .put("state_id", lock.stateId())
                                        .put("lock_id", lock.lockId())
                                        .put("locked_at", lock.lockedAt().toString())));
    }

    static List<Lock> fromFacts(JsonNode facts, Instant now) {
        return facts.path("rows")
                .valueStream()
                .map(row -> {
                    Instant lockedAt = Instant.parse(row.path("locked_at").asText());
                    return new Lock(
                            row.path("state_id").asText(),
                            row.path("lock_id").asText(),
                            lockedAt,
                            Duration.between(lockedAt, now));
                })
                .toList();
    }
}
