package dev.steward.restore;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.journal.Effect;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import dev.steward.sql.TableName;
import java.util.List;
import java.util.Optional;

/** A dictionary keeps the rows that it has loaded, whatever happens to its source. */
final class ReloadDictionaries implements Statements {
    static final String KIND = "reload-dictionaries";

    private final SwapNames source;
    private final List<TableName> dictionaries;
    private volatile boolean acknowledged;

    ReloadDictionaries(SwapNames source, List<TableName> dictionaries) {
        this.source = source;
        this.dictionaries = dictionaries;
    }

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public String description() {
        return "Reload the dictionaries that read " + source.name();
    }

    @Override
    public List<Sql> statements() {
        return dictionaries.stream()
                .map(dictionary -> Sql.of("SYSTEM RELOAD DICTIONARY? ?", source.onCluster(), dictionary))
                .toList();
    }

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object();
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SYSTEM RELOAD DICTIONARY ON *.*"));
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
