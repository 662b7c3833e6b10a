// Lungs otherwise not fully included
// definition: Part of a lung, other than an apex or a costophrenic angle, is off the film.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'lungs_cut_off'})
RETURN f.id AS finding
