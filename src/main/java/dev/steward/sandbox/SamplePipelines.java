package dev.steward.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import dev.steward.clickhouse.Session;
import dev.steward.json.InvalidJson;
import dev.steward.json.JsonReader;
import dev.steward.json.JsonWriter;
import dev.steward.meltano.StateTables;
import dev.steward.sql.Sql;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Meltano's tables, with the state of the shop's pipelines. */
final class SamplePipelines {
    private static final Pattern RELATIVE_TIME = Pattern.compile("\\$\\{(\\d+) min ago}");

    private SamplePipelines() {}

    static void create(Session session, Instant now) {
        StateTables.DEFAULT.definitions().forEach(session::execute);
        var rows = new ArrayList<List<?>>();
        for (JsonNode pipeline : pipelines(now)) {
            Instant written = now.minusSeconds(60 * pipeline.path("minutes_ago").asLong());
            String id = pipeline.path("id").asText();
            rows.add(Arrays.asList(id, half(pipeline.path("partial")), half(pipeline.path("completed")), written));
        }
        session.execute(Sql.of("INSERT INTO ? VALUES ?", StateTables.DEFAULT.states(), Sql.join(", ", rows)));
    }

    private static JsonNode pipelines(Instant now) {
        String dated = RELATIVE_TIME
                .matcher(SampleFiles.read("pipelines.json"))
                .replaceAll(match -> now.minus(Duration.ofMinutes(Long.parseLong(match.group(1))))
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString());
        try {
            return JsonReader.read(dated);
        } catch (InvalidJson e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable String half(JsonNode state) {
        return state.isMissingNode() ? null : JsonWriter.compact(state);
    }
}
