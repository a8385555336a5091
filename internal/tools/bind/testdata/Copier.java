package shop;

/** Inherits clone twice, with two results, and from Object too, where it is protected. */
public interface Copier extends OfAnything, OfText {
    static String useAsBoth(Copier copier) { return ((OfAnything) copier).clone() + ((OfText) copier).clone(); }
}

interface OfAnything { Object clone(); }

interface OfText { String clone(); }
