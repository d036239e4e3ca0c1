/* emitter.h: collects instructions, and turns them into a Code. Targets are labels until then. */
#ifndef TENURE_INTERP_EMITTER_H
#define TENURE_INTERP_EMITTER_H
#include "base/vector.h"
#include "interp/code.h"

enum { NO_SLOT = -1, MAX_FRAME_SLOTS = INT16_MAX, MAX_CODE_UNITS = 1 << 24 };

typedef struct {
    VECTOR(Unit) units;
    VECTOR(Site) sites;
    VECTOR(Catch) catches;              /* a target is a label plus 1 */
    VECTOR(uint32_t) reference_results; /* offsets of the instructions that write a reference, MOVE apart */
    uint32_t pc, catch_list;            /* of the sites to come */
    uint32_t local_count, slot_count;
    const Method *pointed_method; /* NULL unless it gets yield points */
    uint8_t point_level;          /* their PointLevel */
} Emitter;

/* Starts again, with no instructions and only the locals. */
void emitter_reset(Emitter *emitter, uint32_t local_count);
void emitter_free(Emitter *emitter);

/* Where an instruction puts its result. */
typedef struct {
    int32_t slot;
    bool is_reference;
} Destination;

#define NO_DESTINATION ((Destination){NO_SLOT, false})

/* A plain instruction, up to its target if it has one. It takes the sources and immediate units that its op has. */
void emit(Emitter *emitter, Op op, Destination destination, const int32_t *sources, uint64_t immediates);
void emit_list(Emitter *emitter, Op op, Destination destination, const int32_t *sources, uint32_t count);
void emit_constant(Emitter *emitter, int32_t slot, BasicType type, uint64_t bits);
void emit_word(Emitter *emitter, uint32_t word);

/* Gives the next instruction a Site that its op does not call for. */
void emit_site(Emitter *emitter);

/* What comes before a method's own code: its intrinsic, the check of a large frame, and its monitor. */
void emit_prologue(Emitter *emitter, const Method *method, bool has_intrinsic, bool is_large);

#define SOURCES(...) ((const int32_t[]){__VA_ARGS__})

/* Copies it all into the method's domain, and works out the maps. `label_offsets` gives each label's place. */
Code *emitter_finish(Emitter *emitter, MethodBody *body, const uint32_t *label_offsets);
#endif
