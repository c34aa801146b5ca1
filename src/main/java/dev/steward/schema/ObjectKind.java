package dev.steward.schema;

import java.util.Locale;

/** What a CREATE statement creates. */
public enum ObjectKind {
    DATABASE,
    TABLE,
    DICTIONARY,
    VIEW,
    MATERIALIZED_VIEW,
    LIVE_VIEW,
    WINDOW_VIEW,
    FUNCTION,
    NAMED_COLLECTION,
    WORKLOAD,
    RESOURCE;

    /**
     * Finds the kind from the name of an engine.
     *
     * @param engine the name as {@code system.tables} and a backup's catalogue give it
     */
    public static ObjectKind ofEngine(String engine) {
        return switch (engine) {
            case "Dictionary" -> DICTIONARY;
            case "View" -> VIEW;
            case "MaterializedView" -> MATERIALIZED_VIEW;
            case "LiveView" -> LIVE_VIEW;
            case "WindowView" -> WINDOW_VIEW;
            default -> TABLE;
        };
    }

    public ObjectId.Group group() {
        return switch (this) {
            case DATABASE -> ObjectId.Group.DATABASE;
            case FUNCTION -> ObjectId.Group.FUNCTION;
            case NAMED_COLLECTION -> ObjectId.Group.NAMED_COLLECTION;
            case WORKLOAD, RESOURCE -> ObjectId.Group.WORKLOAD;
            default -> ObjectId.Group.TABLE;
        };
    }

    /** For example "MATERIALIZED VIEW". */
    public String keywords() {
        return name().replace('_', ' ');
    }

    /** For example "materialized view". */
    public String noun() {
        return keywords().toLowerCase(Locale.ROOT);
    }

    /** The privilege that is needed to create an object of this kind. All kinds of view share one. */
    public String createGrant() {
        return "CREATE " + (name().endsWith("VIEW") ? "VIEW" : keywords());
    }
}
