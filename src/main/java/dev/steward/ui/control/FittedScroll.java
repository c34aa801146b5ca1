package dev.steward.ui.control;

import javafx.beans.property.DoubleProperty;
import javafx.beans.property.SimpleDoubleProperty;
import javafx.geometry.Orientation;
import javafx.scene.control.ScrollPane;

/** As tall as its content, up to a limit. It has that height in its first frame, so that what lies beneath it does not jump. */
public final class FittedScroll extends ScrollPane {
    /** Without it, rounding would bring up the scroll bar. */
    private static final double SLACK = 2;

    private final DoubleProperty tallest = new SimpleDoubleProperty(Double.MAX_VALUE);

    public FittedScroll() {
        setFitToWidth(true);
        tallest.addListener((property, old, current) -> requestLayout());
    }

    public DoubleProperty tallestProperty() {
        return tallest;
    }

    /** The height of wrapped text depends on its width. */
    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    @Override
    protected double computePrefHeight(double width) {
        double room = width < 0 ? width : width - snappedLeftInset() - snappedRightInset();
        return snappedTopInset()
                + Math.min(getContent().prefHeight(room) + SLACK, tallest.get())
                + snappedBottomInset();
    }
}
