// Functions, and comments. `Sql.g4` imports these rules.
parser grammar Routines;

tokens {
    ATOMIC, CALLED, COMMENT, COST, DATABASE, EXECUTE, EXTERNAL, FUNCTION, IMMUTABLE, INOUT, INPUT,
    LANGUAGE, LEAKPROOF, OUT, PARALLEL, RETURN, RETURNS, ROUTINE, SECURITY, SETOF, STABLE, STRICT,
    VOLATILE
}

// The keywords that are declared here. All can name anything.
routineWord
    : ATOMIC | CALLED | COMMENT | COST | DATABASE | EXECUTE | EXTERNAL | FUNCTION | IMMUTABLE | INOUT
    | INPUT | LANGUAGE | LEAKPROOF | OUT | PARALLEL | RETURN | RETURNS | ROUTINE | SECURITY | SETOF
    | STABLE | STRICT | VOLATILE
    ;

routineDefinition
    : CREATE (OR REPLACE)? FUNCTION qualifiedName routineParameters (RETURNS routineResult)?
      routineOption* routineBody?                                             # createRoutine
    | ALTER (FUNCTION | ROUTINE) signature
      ( routineOption+ RESTRICT?
      | RENAME TO name=identifier
      | SET SCHEMA schema=identifier
      | OWNER {refuse("OWNER");}
      )                                                                       # alterRoutine
    | DROP (FUNCTION | ROUTINE) ifExists? signature (',' signature)* dropBehavior?  # dropRoutines
    | COMMENT ON commented IS (string | NULL)                                 # comment
    ;

signature: qualifiedName routineParameters?;

routineParameters: '(' (routineParameter (',' routineParameter)*)? ')';

// `double precision` is a type, and not a name before one.
routineParameter
    : (parameterMode identifier?? type | type | identifier parameterMode? type)
      (('%' TYPE {refuse("%TYPE");}) | (DEFAULT | '=') expression)?
    ;

parameterMode: IN OUT? | OUT | INOUT | VARIADIC {refuse("VARIADIC");};

routineResult: TABLE '(' identifier type (',' identifier type)* ')' | SETOF? type;

routineOption
    : LANGUAGE (identifier | string)                                          # routineLanguage
    | AS string (',' string)?                                                 # routineSource
    | (IMMUTABLE | STABLE | VOLATILE)                                         # routineStability
    | (STRICT | (CALLED | RETURNS NULL) ON NULL INPUT)                        # routineStrictness
    | (SET qualifiedName ((TO | '=') (DEFAULT | optionValue (',' optionValue)*) | FROM CURRENT)
      | RESET (ALL | qualifiedName))                                          # routineSetting
    | ( PARALLEL (IDENTIFIER) | (COST | ROWS) signedNumber | NOT? LEAKPROOF
      | EXTERNAL? SECURITY IDENTIFIER | EXECUTE ON (ANY | (ALL | IDENTIFIER) {refuse("EXECUTE ON");})
      | (NO | IDENTIFIER) IDENTIFIER DATA?)                                   # routineAdvice
    | WINDOW {refuse("a window function");}                                   # routineWindow
    ;

routineBody
    : RETURN expression
    | BEGIN ATOMIC (RETURN expression | data) SEMICOLON
      (END | (RETURN | SELECT | WITH | VALUES | INSERT | UPDATE | DELETE | MERGE)
        {refuse("a function of several statements");})
    ;

commented
    : kind=(TABLE | VIEW | INDEX | SEQUENCE | SCHEMA) qualifiedName           # onNamed
    | kind=MATERIALIZED VIEW qualifiedName                                    # onNamed
    | COLUMN qualifiedName                                                    # onColumn
    | CONSTRAINT identifier ON qualifiedName                                  # onConstraint
    | (FUNCTION | ROUTINE) signature                                          # onRoutine
    | DATABASE identifier                                                     # onDatabase
    | (TABLESPACE | TYPE | FOREIGN | IDENTIFIER) {refuse("COMMENT ON " + previousWord());}  # onOther
    ;
