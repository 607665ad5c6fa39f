// MC's facts about opcodes, for the table generator.
#include "emit/mc/bridge.h"

#include <llvm/MC/MCInstrItineraries.h>
#include <llvm/Support/JSON.h>

static json::Array describeOperands(const MCInstrDesc &description, const MCRegisterInfo &registers,
                                    const InstrItineraryData &itineraries) {
    json::Array operands;
    for (unsigned at = 0; at < description.getNumOperands(); at++) {
        const MCOperandInfo &operand = description.operands()[at];
        bool isRegister = operand.RegClass >= 0 && unsigned(operand.RegClass) < registers.getNumRegClasses();
        operands.push_back(json::Object{
            {"class", isRegister ? registers.getRegClassName(&registers.getRegClass(operand.RegClass)) : ""},
            {"tied", description.getOperandConstraint(at, MCOI::TIED_TO)},
            {"early", description.getOperandConstraint(at, MCOI::EARLY_CLOBBER) >= 0},
            {"predicate", operand.isPredicate()},
            {"optional", operand.isOptionalDef()},
            {"cycle", itineraries.getOperandCycle(description.getSchedClass(), at).value_or(0)}});
    }
    return operands;
}

// For each stage of an itinerary, the units of which it takes one.
static json::Array describeStages(const InstrItineraryData &itineraries, unsigned schedClass) {
    json::Array stages;
    if (itineraries.isEmpty()) return stages;
    for (const InstrStage &stage : make_range(itineraries.beginStage(schedClass), itineraries.endStage(schedClass)))
        stages.push_back(stage.getUnits());
    return stages;
}

// Release builds of LLVM drop the names of pipes, so those are numbers; a group lists its members.
static json::Array describePipes(const MCSubtargetInfo &info, const MCSchedClassDesc *timing) {
    json::Array pipes;
    for (const MCWriteProcResEntry &use :
         make_range(info.getWriteProcResBegin(timing), info.getWriteProcResEnd(timing))) {
        const MCProcResourceDesc *pipe = info.getSchedModel().getProcResource(use.ProcResourceIdx);
        json::Array members(ArrayRef(pipe->SubUnitsIdxBegin, pipe->SubUnitsIdxBegin ? pipe->NumUnits : 0));
        pipes.push_back(json::Object{
            {"pipe", use.ProcResourceIdx}, {"cycles", use.ReleaseAtCycle}, {"members", std::move(members)}});
    }
    return pipes;
}

static json::Object describeTiming(const MCSubtargetInfo &info, unsigned schedClass) {
    const MCSchedModel &model = info.getSchedModel();
    const MCSchedClassDesc *timing = model.hasInstrSchedModel() ? model.getSchedClassDesc(schedClass) : nullptr;
    if (!timing || !timing->isValid() || timing->isVariant())
        return json::Object{{"latency", 0}, {"writer", 0}, {"pipes", json::Array()}, {"advances", json::Array()}};
    json::Array advances;
    for (const MCReadAdvanceEntry &entry : info.getReadAdvanceEntries(*timing))
        advances.push_back(json::Array{entry.UseIdx, entry.WriteResourceID, entry.Cycles});
    return json::Object{
        {"latency", MCSchedModel::computeInstrLatency(info, *timing)},
        {"writer", timing->NumWriteLatencyEntries ? info.getWriteLatencyEntry(timing, 0)->WriteResourceID : 0},
        {"pipes", describePipes(info, timing)},
        {"advances", std::move(advances)}};
}

void mc_describe_opcodes(const McSubtarget *subtarget, FILE *out) {
    const MCSubtargetInfo &info = *subtarget->info;
    std::unique_ptr<MCRegisterInfo> registers(subtarget->target->createMCRegInfo(info.getTargetTriple()));
    std::unique_ptr<MCInstrInfo> instructions(subtarget->target->createMCInstrInfo());
    InstrItineraryData itineraries = info.getInstrItineraryForCPU(info.getCPU());
    for (unsigned opcode = 0; opcode < instructions->getNumOpcodes(); opcode++) {
        const MCInstrDesc &description = instructions->get(opcode);
        if (description.isPseudo()) continue;
        unsigned schedClass = description.getSchedClass();
        json::Array writes;
        for (MCPhysReg reg : description.implicit_defs()) writes.push_back(registers->getName(reg));
        std::string line;
        json::Value facts = json::Object{{"name", instructions->getName(opcode)},
                                         {"results", description.getNumDefs()},
                                         {"operands", describeOperands(description, *registers, itineraries)},
                                         {"stages", describeStages(itineraries, schedClass)},
                                         {"timing", describeTiming(info, schedClass)},
                                         {"writes", std::move(writes)}};
        raw_string_ostream(line) << facts;
        fprintf(out, "%s\n", line.c_str());
    }
}
