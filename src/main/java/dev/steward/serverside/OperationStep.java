package dev.steward.serverside;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.steward.clickhouse.Session;
import dev.steward.failure.Failure;
import dev.steward.journal.Effect;
import dev.steward.journal.Step;
import dev.steward.json.JsonWriter;
import dev.steward.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts a backup, or cancels an operation. */
record OperationStep(String kind, String description, String id, Sql sql, List<Sql> grants, String remark)
        implements Step {
    static final String BACKUP = "server-backup";

    static final String CANCEL = "server-cancel";

    @Override
    public ObjectNode undoFacts() {
        return JsonWriter.object().put("operation", id);
    }

    @Override
    public boolean onlyStarts() {
        return kind.equals(BACKUP);
    }

    @Override
    public boolean canBeUndone() {
        return false;
    }

    @Override
    public void check(Session session) {
        session.requireGrant(Sql.of("SELECT ON system.backups"));
        grants.forEach(session::requireGrant);
    }

    /** The waiting is here, where the user can stop it, and only once the server has been told. */
    @Override
    public void apply(Session session) {
        if (kind.equals(CANCEL)) {
            Operation.kill(id, session);
            Operation.watch(id, session);
        } else {
            session.execute(sql);
        }
    }

    @Override
    public Optional<Effect> readBack(Session session) {
        if (!kind.equals(CANCEL)) {
            return Optional.of(new Effect(Map.of(Effect.REMARK, remark), null))
                    .filter(any -> Operation.hasStarted(id, session));
        }
        Operation ended = Operation.named(id, session);
        if (ended.status() == Operation.Status.RUNNING) {
            return Optional.empty();
        }
        return Optional.of(new Effect(
                Map.of(),
                ended.status() == Operation.Status.DONE
                        ? new Failure("It came to its end before it could be stopped.", "")
                        : null));
    }
}
