package spool.generator;

/** A range of versions, written {@code 3}, {@code 3-7}, {@code 3+} or {@code none}. */
record Versions(int lowest, int highest) {
    static final Versions ALL = new Versions(0, Short.MAX_VALUE);
    static final Versions NONE = new Versions(0, -1);

    static Versions parse(String text) {
        if (text.equals("none")) return NONE;
        if (text.endsWith("+")) return new Versions(Integer.parseInt(text.replace("+", "")), ALL.highest);
        String[] ends = text.split("-");
        return new Versions(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]));
    }

    /** A Java expression that says whether {@code version} is in this range. */
    String test() {
        if (equals(NONE)) return "false";
        if (equals(ALL)) return "true";
        if (highest == ALL.highest) return "version >= " + lowest;
        return lowest == 0 ? "version <= " + highest : "version >= " + lowest + " && version <= " + highest;
    }
}
