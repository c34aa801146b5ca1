package dev.steward.ui.control;

/** The controller of a layout. It binds the layout's controls to the view model in {@code initialize}. */
public abstract class View<M> {
    /** Set by {@link Views} before any control is injected. */
    @SuppressWarnings("NullAway.Init")
    protected M model;
}
