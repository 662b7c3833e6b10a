// Musculoskeletal or spinal hardware
// definition: Plates, screws, rods or a prosthesis in a bone, a joint or the spine.
MATCH (f:Finding)-[:INSTANCE_OF]->(:Disorder)-[:IS_A*0..]->(:Disorder {id: 'orthopedic_hardware'})
RETURN f.id AS finding
