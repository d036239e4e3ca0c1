// A small imperative language with left-recursive expressions.
grammar Script;

program : function* EOF ;
function : 'def' NAME '(' (NAME (',' NAME)*)? ')' block ;
block : '{' statement* '}' ;

statement
    : block
    | 'if' '(' expression ')' statement ('else' statement)?
    | 'while' '(' expression ')' statement
    | 'return' expression? ';'
    | expression '=' expression ';'
    | expression ';'
    ;

expression
    : expression '.' NAME
    | expression '(' (expression (',' expression)*)? ')'
    | ('-' | '!') expression
    | expression ('*' | '/') expression
    | expression ('+' | '-') expression
    | expression ('<' | '==') expression
    | expression '&&' expression
    | expression '||' expression
    | '(' expression ')'
    | NAME | NUMBER | STRING
    ;

NAME : [a-zA-Z_] [a-zA-Z_0-9]* ;
NUMBER : [0-9]+ ;
STRING : '"' ~["\n]* '"' ;
COMMENT : '/*' .*? '*/' -> skip ;
SPACE : [ \t\n]+ -> skip ;
