package dev.steward.journal.facts;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.steward.schema.ObjectId;
import dev.steward.schema.ObjectKind;
import dev.steward.sql.OnCluster;
import dev.steward.sql.TableName;
import dev.steward.table.DeactivationState;
import dev.steward.table.SwapNames;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Steps that create an object, alter it, or move it between its live name and a name aside. A {@code digest} is that of the resulting definition. */
public sealed interface ObjectFacts extends RestoreFacts {
    @JsonTypeName("create-database")
    record CreateDatabase(String database, @Nullable UUID uuid) implements ObjectFacts {
        @Override
        public void undo(Undoer undoer) {
            undoer.keepDatabase();
        }
    }

    @JsonTypeName("revive-database")
    record PrepareUndrop(String database) implements ObjectFacts {
        @Override
        public void undo(Undoer undoer) {
            undoer.keepDatabase();
        }
    }

    /**
     * Creates a table, view or dictionary.
     *
     * @param staging whether it is built under a name aside, to be put in place by a later step
     * @param signature of its rows, if the server's own RESTORE has created it with some
     * @param savedUuid that of the backup's table, if Steward has seen it
     */
    @JsonTypeName("create-object")
    record CreateObject(
            String database,
            String table,
            @Nullable UUID uuid,
            boolean staging,
            OnCluster cluster,
            @JsonProperty("mark") String signature,
            @Nullable UUID savedUuid)
            implements ObjectFacts {
        public TableName name() {
            return new TableName(database, table);
        }

        @Override
        public Optional<ObjectId> subject() {
            return staging ? Optional.empty() : Optional.of(ObjectId.of(name()));
        }

        @Override
        public void undo(Undoer undoer) {
            if (!staging) {
                undoer.setAside(name(), uuid, cluster);
            }
        }
    }

    @JsonTypeName("create-global")
    record CreateGlobal(ObjectKind object, String name, String digest, OnCluster cluster) implements ObjectFacts {
        @Override
        public Optional<ObjectId> subject() {
            return Optional.of(ObjectId.global(object.group(), name));
        }

        @Override
        public void undo(Undoer undoer) {
            undoer.revertGlobal(object, name, "", digest, cluster);
        }
    }

    @JsonTypeName("replace-global")
    record ReplaceGlobal(ObjectKind object, String name, String before, String digest, OnCluster cluster)
            implements ObjectFacts {
        @Override
        public Optional<ObjectId> subject() {
            return Optional.of(ObjectId.global(object.group(), name));
        }

        @Override
        public void undo(Undoer undoer) {
            undoer.revertGlobal(object, name, before, digest, cluster);
        }
    }

    @JsonTypeName("modify-view")
    record ModifyView(
            String database,
            String table,
            OnCluster cluster,
            @Nullable UUID uuid,
            String before,
            String digest) implements ObjectFacts {
        public TableName name() {
            return new TableName(database, table);
        }

        @Override
        public Optional<ObjectId> subject() {
            return Optional.of(ObjectId.of(name()));
        }

        @Override
        public void undo(Undoer undoer) {
            undoer.revertQuery(this);
        }
    }

    @JsonTypeName("add-column")
    record AddColumn(
            String database, String table, @Nullable UUID uuid, String column) implements ObjectFacts {
        @Override
        public void undo(Undoer undoer) {
            undoer.dropColumn(this);
        }
    }

    @JsonTypeName("undrop")
    record Undrop(String database, String table, @Nullable UUID uuid) implements ObjectFacts {
        @Override
        public Optional<ObjectId> subject() {
            return Optional.of(ObjectId.of(new TableName(database, table)));
        }

        @Override
        public void undo(Undoer undoer) {
            undoer.setAside(new TableName(database, table), uuid, OnCluster.NONE);
        }
    }

    @JsonTypeName("set-aside")
    record SetAside(@JsonUnwrapped SwapNames names, DeactivationState outgoing) implements ObjectFacts, WithAside {

        @Override
        public Optional<LeftAside> leftAside() {
            return LeftAside.of(names, outgoing);
        }

        @Override
        public void undo(Undoer undoer) {
            undoer.bringBack(this);
        }
    }

    @JsonTypeName("bring-back")
    record Reinstate(
            @JsonUnwrapped SwapNames names, @Nullable UUID uuid) implements ObjectFacts, WithAside {

        @Override
        public void undo(Undoer undoer) {
            undoer.setAside(names.name(), uuid, names.cluster());
        }
    }

    @JsonTypeName("open-aside")
    record OpenAside(@JsonUnwrapped SwapNames names, DeactivationState outgoing) implements ObjectFacts, WithAside {

        @Override
        public void undo(Undoer undoer) {
            undoer.close(this);
        }
    }
}
