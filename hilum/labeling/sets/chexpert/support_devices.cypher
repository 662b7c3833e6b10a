// Support Devices
// column: Support Devices
// definition: A tube, line, pacemaker, valve, stent or other implanted device; clips and sternotomy wires do not count.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'support_device'})
RETURN f.id AS finding
