/* What the declarations of both host APIs share. */
#pragma once

/* Each of these is usable with and without `enum` or `struct` in C too. */
#define __HEDDLE_ENUM(name, ...) typedef enum name { __VA_ARGS__ } name
#define __HEDDLE_STRUCT(name, ...) typedef struct name { __VA_ARGS__ } name

/* Unwraps a list that was passed to a macro in parentheses. */
#define __HEDDLE_LIST(...) __VA_ARGS__

/* Refuses every use, in device code too. */
#if defined(__clang__) || __GNUC__ >= 12
#define __HEDDLE_WITHOUT(what) __attribute__((unavailable("Heddle does not support " what)))
#else
#define __HEDDLE_WITHOUT(what) __attribute__((deprecated("Heddle does not support " what)))
#endif

/* Refuses only the calls that reach the host's machine code. Libraries name many functions in
   inline code that a program never uses. */
#define __HEDDLE_NO_CALLS(what) __attribute__((__error__("Heddle does not support " what)))

#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st { char bytes[16]; } CUuuid;
#endif
