package dev.steward.archive;

import dev.steward.schema.ObjectId;
import java.util.Locale;

/** A user, role, settings profile, quota or row policy in a backup. */
public record AccessEntity(String uuid, String name, Kind kind) {
    /** In the order in which they must be created. */
    public enum Kind {
        UNKNOWN,
        SETTINGS_PROFILE,
        ROLE,
        USER,
        QUOTA,
        ROW_POLICY
    }

    public ObjectId id() {
        String noun = kind == Kind.UNKNOWN
                ? "entity"
                : kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return ObjectId.global(ObjectId.Group.ACCESS, noun + " " + name);
    }
}
