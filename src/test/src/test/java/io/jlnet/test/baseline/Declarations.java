package io.jlnet.test.baseline;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words what a class shows to its users, one declaration a line, in the same way on every Java. */
final class Declarations {
    static final String FOR_USERS = "users may implement it";

    private static final int VISIBLE = Modifier.PUBLIC | Modifier.PROTECTED;
    private static final int PROMISED = VISIBLE | Modifier.STATIC | Modifier.FINAL | Modifier.ABSTRACT;

    private Declarations() {}

    static List<String> of(Class<?> type) throws IllegalAccessException {
        if ((type.getModifiers() & VISIBLE) == 0) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(head(type));
        for (Field field : type.getDeclaredFields()) {
            if ((field.getModifiers() & VISIBLE) != 0) {
                lines.add(describe(field));
            }
        }
        Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getMethods())
                .flatMap(Stream::of)
                .filter(member -> (member.getModifiers() & VISIBLE) != 0 && !member.isSynthetic())
                .filter(member -> isOurs(member.getDeclaringClass()) || Modifier.isAbstract(member.getModifiers()))
                .forEach(member -> lines.add(describe(member)));
        lines.replaceAll(line -> type.getName() + ": " + line);
        for (Class<?> inner : type.getDeclaredClasses()) {
            lines.addAll(of(inner));
        }
        return lines;
    }

    private static boolean isOurs(Class<?> type) {
        return type.getName().startsWith("io.jlnet.");
    }

    private static List<String> head(Class<?> type) {
        List<String> lines = new ArrayList<>();
        // Whether an enum is final, abstract or sealed depends only on its constants' bodies.
        lines.add(
                type.isEnum()
                        ? "public enum"
                        : modifiers(type.getModifiers())
                                + (type.isSealed() ? " sealed" : "")
                                + (type.isInterface() ? " interface" : " class")
                                + variables(type.getTypeParameters()));
        Stream.concat(Stream.ofNullable(type.getAnnotatedSuperclass()), Stream.of(type.getAnnotatedInterfaces()))
                .filter(parent -> parent.getType() != Object.class)
                .forEach(parent -> lines.add("is a " + name(parent)));
        boolean callback =
                type.getName().matches(".*(Listener|Handler)") || type.isAnnotationPresent(FunctionalInterface.class);
        if (type.isInterface() ? callback : !type.isEnum() && Modifier.isAbstract(type.getModifiers())) {
            lines.add(FOR_USERS);
        }
        return lines;
    }

    private static String describe(Field field) throws IllegalAccessException {
        if (field.isEnumConstant()) {
            return "constant " + field.getName();
        }
        boolean constant = field.getModifiers() == (Modifier.PUBLIC | Modifier.STATIC | Modifier.FINAL)
                && (field.getType().isPrimitive() || field.getType() == String.class);
        return modifiers(field.getModifiers()) + " " + name(field.getAnnotatedType()) + " " + field.getName()
                + (constant ? " = " + field.get(null) : "");
    }

    private static String describe(Executable member) {
        String thrown = Stream.of(member.getAnnotatedExceptionTypes())
                .map(Declarations::name)
                .sorted()
                .collect(joining(", "));
        return modifiers(member.getModifiers()) + variables(member.getTypeParameters())
                + (member instanceof Method
                        ? " " + name(member.getAnnotatedReturnType()) + " " + member.getName()
                        : " new")
                + "(" + names(member.getAnnotatedParameterTypes(), ", ") + (member.isVarArgs() ? "..." : "") + ")"
                + (thrown.isEmpty() ? "" : " throws " + thrown);
    }

    private static String modifiers(int all) {
        return Modifier.toString(all & PROMISED);
    }

    private static String variables(TypeVariable<?>[] variables) {
        return variables.length == 0
                ? ""
                : Stream.of(variables)
                        .map(each -> each.getName() + " extends " + names(each.getAnnotatedBounds(), " & "))
                        .collect(joining(", ", " <", ">"));
    }

    private static String names(AnnotatedType[] types, String between) {
        return Stream.of(types).map(Declarations::name).collect(joining(between));
    }

    private static String name(AnnotatedType type) {
        boolean nullable = type.isAnnotationPresent(Nullable.class);
        if (type instanceof AnnotatedArrayType array) {
            return name(array.getAnnotatedGenericComponentType()) + (nullable ? " @Nullable []" : "[]");
        }
        return (nullable ? "@Nullable " : "") + bareName(type);
    }

    private static String bareName(AnnotatedType type) {
        if (type instanceof AnnotatedParameterizedType generic) {
            return ((ParameterizedType) type.getType()).getRawType().getTypeName() + "<"
                    + names(generic.getAnnotatedActualTypeArguments(), ", ") + ">";
        }
        if (type instanceof AnnotatedWildcardType wildcard) {
            return wildcard.getAnnotatedLowerBounds().length > 0
                    ? "? super " + names(wildcard.getAnnotatedLowerBounds(), " & ")
                    : "? extends " + names(wildcard.getAnnotatedUpperBounds(), " & ");
        }
        return type.getType().getTypeName();
    }
}
