package dev.steward.archive;

import dev.steward.schema.ObjectId;

/**
 * A user, role, settings profile, quota or row policy in a backup's catalogue.
 *
 * @param letter its kind, as ch-backup abbreviates it
 */
public record AccessEntity(String uuid, String name, String letter) {
    public ObjectId id() {
        String kind = switch (letter) {
            case "U" -> "user";
            case "R" -> "role";
            case "S" -> "settings profile";
            case "Q" -> "quota";
            case "P" -> "row policy";
            default -> "entity";
        };
        return ObjectId.global(ObjectId.Group.ACCESS, kind + " " + name);
    }
}
