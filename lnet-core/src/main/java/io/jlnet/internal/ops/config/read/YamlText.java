package io.jlnet.internal.ops.config.read;

import java.io.Reader;
import java.util.Iterator;
import java.util.regex.Pattern;

/** Feeds the parser a line at a time, after replacing tabs and quoting bare stars, which YAML forbids. */
final class YamlText extends Reader {
    /** Large, since the parser copies its unfinished token at every read. */
    static final int BUFFER = 1 << 20;

    /** A pattern such as {@code *.*.*.*} or {@code *@tcp}, which YAML would take for an alias. */
    private static final Pattern BARE_STAR = Pattern.compile("([:-] +)(\\*(?:[.@][^\\s\"'\\\\]*)?)(?= +#|$)");

    /** A NID such as {@code [2001:db8::1]:9001@tcp}, which YAML would take for a list. */
    private static final Pattern BARE_IPV6 =
            Pattern.compile("([:-] ++)(\\[[\\p{XDigit}.]*+:[\\p{XDigit}:.]*+][:@][\\w@:.,\\[\\]]*+)(?= +#| *$)");

    private final Source source;
    private final Iterator<String> lines;
    private final int tab;
    private String line = "";
    private int at;
    private int number;
    private long total;
    private long sinceEvent;

    YamlText(Source source, int tab) {
        this.source = source;
        this.lines = source.lines().iterator();
        this.tab = tab;
    }

    /**
     * Call for each parser event. Between events the parser buffers without limit, so that distance is bounded here.
     */
    void onEvent() {
        sinceEvent = 0;
    }

    @Override
    public int read(char[] to, int offset, int length) {
        int count = 0;
        while (count < length && (at < line.length() || nextLine())) {
            int part = Math.min(length - count, line.length() - at);
            line.getChars(at, at + part, to, offset + count);
            at += part;
            count += part;
            sinceEvent += part;
        }
        Bounds.require(source.location(number), sinceEvent, Bounds.LINE, "characters from one value to the next");
        return count == 0 && length > 0 ? -1 : count;
    }

    private boolean nextLine() {
        if (!lines.hasNext()) {
            return false;
        }
        number++;
        String next = lines.next();
        // So far from the last value, this is either a comment or part of a value that will be refused.
        if (sinceEvent > 2 * BUFFER && next.stripLeading().startsWith("#")) {
            next = "";
        }
        String spaced = next.indexOf('\t') < 0 ? next : withSpaces(next);
        spaced = spaced.indexOf('[') < 0 ? spaced : BARE_IPV6.matcher(spaced).replaceFirst("$1\"$2\"");
        line = (spaced.indexOf('*') < 0 ? spaced : BARE_STAR.matcher(spaced).replaceFirst("$1\"$2\"")) + '\n';
        at = 0;
        total += line.length();
        Bounds.require(source.location(0), total - 1, Bounds.BYTES, "bytes");
        return true;
    }

    private String withSpaces(String tabbed) {
        StringBuilder spaced = new StringBuilder();
        for (int i = 0; i < tabbed.length(); i++) {
            if (tabbed.charAt(i) == '\t') {
                spaced.append(" ".repeat(tab - spaced.length() % tab));
                Bounds.require(source.location(number), spaced.length(), Bounds.LINE, "characters in a line");
            } else {
                spaced.append(tabbed.charAt(i));
            }
        }
        return spaced.toString();
    }

    @Override
    public void close() {}
}
