package dev.steward.archive;

import dev.steward.schema.ObjectId;
import java.util.Collection;
import java.util.Locale;

/**
 * A user, role, settings profile, quota or row policy in a backup.
 *
 * @param inConfiguration whether the server's XML configuration declared it. Only Steward's backups record those.
 */
public record AccessEntity(String uuid, String name, Kind kind, boolean inConfiguration) {
    /** In the order in which they must be created. */
    public enum Kind {
        UNKNOWN,
        SETTINGS_PROFILE,
        ROLE,
        USER,
        QUOTA,
        ROW_POLICY;

        public String noun() {
            return this == UNKNOWN ? "entity" : name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public AccessEntity(String uuid, String name, Kind kind) {
        this(uuid, name, kind, false);
    }

    public ObjectId id() {
        return ObjectId.global(ObjectId.Group.ACCESS, kind.noun() + " " + name);
    }

    /** One of the entities must have this ID. */
    public static AccessEntity among(Collection<AccessEntity> entities, ObjectId id) {
        return entities.stream()
                .filter(entity -> entity.id().equals(id))
                .findFirst()
                .orElseThrow();
    }
}
